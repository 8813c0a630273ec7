import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { Headline } from "./headline.tsx";
import { Marks, StatusBadge } from "./status.tsx";

export function ActionHeader({ receipt, children }: { receipt: Receipt; children?: ReactNode }): ReactNode {
  const { status, agent, created_at, expires_at, link } = receipt;
  return (
    <div className="space-y-2 wrap-anywhere">
      <h2 className="overflow-clip text-xl font-semibold tracking-tight">
        <Headline receipt={receipt} />
      </h2>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted">
        <StatusBadge status={status} />
        <Marks receipt={receipt} />
        <span>
          <VisibleText text={agent} /> asked <Time at={created_at} />
        </span>
        {status === "pending" && expires_at && (
          <span>
            Expires <Time at={expires_at} />
          </span>
        )}
        {children}
      </div>
      {link && URL.canParse(link) && <OutsideLink url={new URL(link)} />}
    </div>
  );
}

/** Shown as parsed, so that neither look-alike letters nor a name before an `@` can disguise the host. */
function OutsideLink({ url }: { url: URL }): ReactNode {
  return (
    <a
      href={url.href}
      target="_blank"
      rel="noreferrer"
      className="link flex w-fit max-w-full items-center gap-1"
    >
      <span className="truncate">{url.host + url.pathname + url.search}</span>
      <ExternalLink className="size-3.5" />
    </a>
  );
}

import type { ReactNode } from "react";
import { counted } from "@/components/ui/counted.ts";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { GrantTerms as Terms } from "@/sdk/src/core/action/action.ts";

export function GrantTerms({ terms: { by, condition, max_uses, expires_at } }: { terms: Terms }): ReactNode {
  return (
    <div className="w-full text-xs leading-5 text-muted">
      <code className="my-1 block rounded bg-canvas px-2 py-1 text-ink">
        <VisibleText text={condition} />
      </code>
      From <VisibleText text={by.name} />, for up to {counted(max_uses, "call")} until{" "}
      <Time at={expires_at} precise />
    </div>
  );
}

import type { ReactNode } from "react";
import { versionPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Link } from "@/components/ui/link.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { PawprintOrigin } from "@/sdk/src/core/policy/decision.ts";

interface DecidedByProps {
  receipt: Receipt;
  origin: PawprintOrigin;
  line?: number;
  children: ReactNode;
}

/** A link to one of the Pawprints that decided a receipt. Under local policy the console never got the file. */
export function DecidedBy({
  receipt: { agent, policy, source },
  origin,
  line,
  children,
}: DecidedByProps): ReactNode {
  const { project } = useWorkspace();
  const version = policy?.[origin];
  if (!version || (origin === "file" && source !== "console")) return <span>{children}</span>;
  return (
    <Link href={versionPath(project.id, agent, version, line)} className="link">
      {children}
    </Link>
  );
}

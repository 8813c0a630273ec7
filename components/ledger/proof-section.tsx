"use client";
import { Hourglass, ShieldAlert, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { projectApi, projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import { useInterval } from "@/components/ui/use-interval.ts";
import type { ReceiptDetail } from "@/lib/receipts/get-receipt.ts";
import { DownloadLink } from "./download-link.tsx";
import { EraseDialog } from "./erase-dialog.tsx";

const LOOK_AGAIN_MS = 2_000;

export const PROOF_STATES = {
  verified: {
    label: "Verified",
    tone: "good",
    icon: ShieldCheck,
    meaning: "What is shown agrees with the signed ledger.",
  },
  sealing: {
    label: "Sealing",
    tone: "neutral",
    icon: Hourglass,
    meaning: "It is recorded, and will be signed in a moment.",
  },
  mismatch: {
    label: "Altered",
    tone: "bad",
    icon: ShieldAlert,
    meaning: "The database was changed outside the console.",
  },
  unchecked: {
    label: "Not proven",
    tone: "bad",
    icon: ShieldAlert,
    meaning: "No checkpoint can vouch for it now.",
  },
} as const;

/** `reload` must show the new receipt if its `version` or its `proof.state` has changed. */
export function ProofSection({ receipt, reload }: { receipt: ReceiptDetail; reload: () => void }): ReactNode {
  const { project } = useWorkspace();
  const { state, records } = receipt.proof;
  const { label, tone, icon, meaning } = PROOF_STATES[state];
  // A seal changes no action, so no news tells of it.
  useInterval(reload, state === "sealing" ? LOOK_AGAIN_MS : undefined);
  return (
    <Section
      title="Proof"
      actions={
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
      }
    >
      <p className="text-muted">
        {meaning}{" "}
        <Link href={projectPath(project.id, "ledger")} className="link">
          How to verify it yourself
        </Link>
      </p>
      {receipt.erased && (
        <ol className="card divide-y">
          {records.map(({ seq, type, recorded_at }) => (
            <li key={seq} className="grid px-3 py-2">
              <span className="first-letter:uppercase">{type.replaceAll("_", " ")}</span>
              <span className="text-xs text-muted">
                <Time at={recorded_at} precise />
              </span>
            </li>
          ))}
        </ol>
      )}
      <div className="flex flex-wrap gap-2">
        {state !== "unchecked" && (
          <DownloadLink href={projectApi(project.id, "receipts", receipt.action_id, "proof")}>
            Download proof
          </DownloadLink>
        )}
        <EraseDialog receipt={receipt} onErased={reload} />
      </div>
    </Section>
  );
}

import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { projectPath, versionPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Link } from "@/components/ui/link.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import type { Tried } from "@/lib/pawprints/examine.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { Verdict } from "@/sdk/src/core/gate/trial.ts";
import type { Reason } from "@/sdk/src/core/policy/decision.ts";
import { LANES } from "./lanes.ts";
import { LineButton, type ShowLine } from "./line-button.tsx";

const LOOKS = {
  allow: LANES.auto,
  require_approval: LANES.ask_first,
  deny: LANES.never,
  unsupported_goal: {
    label: "No match",
    meaning: "No capability clearly fits",
    tone: "neutral",
    icon: SearchX,
  },
} as const;

interface TriedCallProps {
  tried: Tried;
  view: PawprintView;
  receipt: Receipt | undefined;
  onShow: ShowLine;
}

export function TriedCall({
  tried: { verdict, with_file },
  view,
  receipt,
  onShow,
}: TriedCallProps): ReactNode {
  const { project } = useWorkspace();
  const placeOf = ({ origin, line }: Reason): ReactNode =>
    origin === "file" && view.file && line ? (
      <Link href={versionPath(project.id, view.agent, view.file.hash, line)} className="link">
        line {line} of the file
      </Link>
    ) : (
      <LineButton line={line} onShow={onShow} />
    );
  const own = new Set(verdict.reasons.map(({ key }) => key));
  const added = with_file?.reasons.filter(
    ({ effect, key }) => effect === with_file.decision && effect !== "allow" && !own.has(key),
  );
  const fileMatters =
    with_file &&
    (with_file.decision !== verdict.decision || with_file.capability !== verdict.capability || added?.length);
  return (
    <>
      <VerdictCard title="This text" verdict={verdict} reasons={verdict.reasons} placeOf={placeOf} />
      {with_file &&
        (fileMatters ? (
          <VerdictCard
            title="With the agent's file"
            verdict={with_file}
            reasons={added ?? []}
            placeOf={placeOf}
          />
        ) : (
          <p className="text-muted">The agent's file adds nothing to this.</p>
        ))}
      {receipt && (
        <p className="text-muted">
          At the time,{" "}
          <Link href={projectPath(project.id, "receipts", receipt.action_id)} className="link">
            the recorded call
          </Link>{" "}
          got{" "}
          {LOOKS[receipt.status === "unsupported_goal" ? receipt.status : receipt.decision.decision].label}.
          It is tried as of that time, and with what was masked in its record still masked.
        </p>
      )}
    </>
  );
}

interface VerdictCardProps {
  title: string;
  verdict: Verdict;
  reasons: readonly Reason[];
  placeOf: (reason: Reason) => ReactNode;
}

function VerdictCard({ title, verdict, reasons, placeOf }: VerdictCardProps): ReactNode {
  const { label, meaning, tone, icon } = LOOKS[verdict.decision];
  const nearest = verdict.capability === null ? verdict.candidates?.map(({ capability }) => capability) : [];
  const notes = [...verdict.notes, ...(nearest?.length ? [`Nearest: ${nearest.join(", ")}.`] : [])];
  return (
    <div role="group" aria-label={title} className="card divide-y wrap-anywhere *:px-3 *:py-2">
      <div className="flex flex-wrap items-center gap-x-2">
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
        {verdict.capability === null ? (
          meaning
        ) : (
          <code>
            <VisibleText text={verdict.capability} />
          </code>
        )}
        <span className="ml-auto text-xs text-muted">{title}</span>
      </div>
      {reasons.map((reason, place) => (
        <p key={place} className={reason.effect === verdict.decision ? undefined : "text-muted"}>
          {reason.effect !== verdict.decision && "Overruled: "}
          <VisibleText text={reason.message} />{" "}
          {(reason.approvals ?? 1) > 1 && `Needs ${reason.approvals} people. `}
          {reason.reviewers && <VisibleText text={`For ${reason.reviewers}. `} />}
          {placeOf(reason)}
        </p>
      ))}
      {notes.map((note) => (
        <p key={note} className="text-muted">
          <VisibleText text={note} />
        </p>
      ))}
    </div>
  );
}

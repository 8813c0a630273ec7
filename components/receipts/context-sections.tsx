import type { ReactNode } from "react";
import { ActionList } from "@/components/actions/action-list.tsx";
import { secretsIn } from "@/components/actions/secrets.ts";
import { hasFields, ValueSection } from "@/components/actions/value-section.tsx";
import { searchPath } from "@/components/data/paths.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Section } from "@/components/ui/page.tsx";
import { elapsed } from "@/components/ui/quantities.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ReceiptDetail } from "@/lib/receipts/get-receipt.ts";
import { writeFilter } from "@/lib/search/language/syntax.ts";
import type { ExecutionEnvelope } from "@/sdk/src/core/policy/constraints.ts";

interface Props {
  receipt: ReceiptDetail;
}

export function Candidates({ receipt: { candidates = [], capability } }: Props): ReactNode {
  if (candidates.length === 0) return null;
  return (
    <Section title="Candidates" hint="How well each capability fitted the goal.">
      <ol className="card divide-y">
        {candidates.map((candidate, place) => (
          <li key={place} className="flex items-center gap-2 px-3 py-2 wrap-anywhere">
            <VisibleText text={candidate.capability} />
            {candidate.capability === capability && <Badge tone="accent">Chosen</Badge>}
            <span className="ml-auto shrink-0 text-muted tabular-nums">{candidate.score.toFixed(2)}</span>
          </li>
        ))}
      </ol>
    </Section>
  );
}

export function Envelope({ receipt: { execution_envelope, secrets } }: Props): ReactNode {
  const parts = Object.entries(execution_envelope as ExecutionEnvelope).filter(([, part]) => hasFields(part));
  if (parts.length === 0) return null;
  const inScope = secretsIn(secrets, "context").map((secret) => ({
    ...secret,
    path: ["resource_scope", ...secret.path],
  }));
  return (
    <ValueSection
      title="Envelope"
      hint="What the caller confined it to. The scope is the call's context."
      value={Object.fromEntries(parts)}
      secrets={inScope}
    />
  );
}

const TIMINGS = {
  to_decision_ms: "To its decision",
  waiting_ms: "Then waiting to start",
  running_ms: "Running",
} as const;

export function Timings({ receipt: { timings } }: Props): ReactNode {
  const known = Object.entries(TIMINGS).flatMap(([name, label]) => {
    const ms = timings[name as keyof typeof TIMINGS];
    return ms === undefined ? [] : { label, ms };
  });
  if (known.length === 0) return null;
  return (
    <Section title="Timings">
      <dl className="space-y-1">
        {known.map(({ label, ms }) => (
          <div key={label} className="flex justify-between gap-3">
            <dt className="text-muted">{label}</dt>
            <dd className="tabular-nums">{elapsed(ms)}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

export function Run({ projectId, receipt }: Props & { projectId: string }): ReactNode {
  const { run, run_id, agent, action_id } = receipt;
  if (!run || run_id === undefined || run.items.length < 2) return null;
  const whole = run.more && (
    <Link
      href={searchPath(projectId, `${writeFilter("agent", agent)} ${writeFilter("run", run_id)}`)}
      className="link"
    >
      All of the run
    </Link>
  );
  return (
    <Section title="In the same run" hint="Oldest first." actions={whole}>
      <ActionList projectId={projectId} receipts={run.items} current={action_id} />
    </Section>
  );
}

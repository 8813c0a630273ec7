"use client";
import { useState, type ReactNode } from "react";
import { ActionAlerts } from "@/components/actions/action-alerts.tsx";
import { ActionHeader } from "@/components/actions/action-header.tsx";
import { CallPart, Details, Goal } from "@/components/actions/call-sections.tsx";
import { Reasons } from "@/components/actions/reasons.tsx";
import { marksIn } from "@/components/actions/secrets.ts";
import { ValueSection } from "@/components/actions/value-section.tsx";
import { get } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectApi, projectPath } from "@/components/data/paths.ts";
import { ErasedNotice } from "@/components/ledger/erased-notice.tsx";
import { ProofSection } from "@/components/ledger/proof-section.tsx";
import { useReloading } from "@/components/live/use-reloading.ts";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { Page } from "@/components/ui/page.tsx";
import type { ReceiptDetail } from "@/lib/receipts/get-receipt.ts";
import { Candidates, Envelope, Run, Timings } from "./context-sections.tsx";
import { OutcomeSection } from "./outcome-section.tsx";
import { Answers, Edits } from "./review-sections.tsx";
import { Settlement } from "./settlement.tsx";
import { Summary } from "./summary.tsx";
import { Timeline } from "./timeline.tsx";

function stageOf({ version, proof, run }: ReceiptDetail): string {
  return [version, proof.state, run?.more, run?.items.map((each) => each.version)].join();
}

export function ReceiptPage({
  projectId,
  start,
}: {
  projectId: string;
  start: Packed<ReceiptDetail>;
}): ReactNode {
  const [receipt, setReceipt] = useState(() => unpack(start));
  const { action_id, status, source, outcome, late_outcome, erased } = receipt;
  const reload = useReloading(projectId, async (signal) => {
    const fresh = await get<ReceiptDetail>(projectApi(projectId, "receipts", action_id), signal);
    // Most changes in a project are to other actions, and this one may be a megabyte to draw.
    setReceipt((shown) =>
      fresh.version >= shown.version && stageOf(fresh) !== stageOf(shown) ? fresh : shown,
    );
  });
  const actions = status === "pending" && source === "console" && (
    <ButtonLink href={projectPath(projectId, "reviews", action_id)} look="primary">
      Open in the queue
    </ButtonLink>
  );
  return (
    <Page
      title="Receipt"
      parent={{ title: "Receipts", href: projectPath(projectId, "receipts") }}
      actions={actions}
    >
      <div className="mx-auto grid w-full max-w-6xl grid-cols-1 gap-x-10 gap-y-7 px-4 py-5 md:px-8 md:py-7 lg:grid-cols-[minmax(0,1fr)_16rem]">
        <div className="col-span-full space-y-3">
          <ActionHeader receipt={receipt} />
          {status === "in_doubt" && !erased && <Settlement actionId={action_id} onSettled={reload} />}
          <ActionAlerts receipt={receipt} />
          <Summary receipt={receipt} />
        </div>
        {erased ? (
          <div className="space-y-7">
            <ErasedNotice erasure={erased} />
            <Details projectId={projectId} receipt={receipt} />
          </div>
        ) : (
          <div className="space-y-7">
            <Goal receipt={receipt} />
            <Candidates receipt={receipt} />
            <ValueSection
              title={receipt.original_args ? "Arguments as edited" : "Arguments"}
              value={receipt.args}
              secrets={marksIn(receipt, "args")}
            />
            <Edits edits={receipt.edits} />
            <CallPart receipt={receipt} name="facts" />
            <Reasons receipt={receipt} excerpts={receipt.excerpts} />
            <Answers receipt={receipt} />
            {outcome && <OutcomeSection outcome={outcome} />}
            {late_outcome && <OutcomeSection outcome={late_outcome} late />}
            <Run projectId={projectId} receipt={receipt} />
            <Envelope receipt={receipt} />
            <CallPart receipt={receipt} name="constraints" />
            <Details projectId={projectId} receipt={receipt} />
          </div>
        )}
        <div className="space-y-7">
          {!erased && <Timeline events={receipt.timeline} />}
          <Timings receipt={receipt} />
          <ProofSection receipt={receipt} reload={reload} />
        </div>
      </div>
    </Page>
  );
}

"use client";
import { useState, type ReactNode } from "react";
import { request, send } from "@/components/data/api.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { counted } from "@/components/ui/counted.ts";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Field } from "@/components/ui/field.tsx";
import { Form } from "@/components/ui/form.tsx";
import { ErrorNotice, Notice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { useTask } from "@/components/ui/use-task.ts";
import type { RetentionPreview, RetentionView } from "@/lib/erasure/retention.ts";

type Proposal = RetentionPreview & { days: number };

function consequence({ receipts, at_least, days }: Proposal): string {
  const now =
    receipts === 0 && !at_least
      ? "No receipt is that old yet."
      : `This erases the content of ${at_least ? "at least " : ""}${counted(receipts, "receipt")} now.`;
  return `${now} From here on, each is erased ${counted(days, "day")} after its action ends or falls into doubt. Erased content can't be brought back.`;
}

export function RetentionSection({ start }: { start: RetentionView }): ReactNode {
  const { project } = useWorkspace();
  const path = projectApi(project.id, "retention");
  const [{ days, skipped }, setRetention] = useState(start);
  const [proposal, setProposal] = useState<Proposal>();
  const turningOff = useTask();
  const save = async (next: number | null): Promise<void> =>
    setRetention(await send("PUT", path, { days: next }));
  const turnOff = days !== null && (
    <Button busy={turningOff.busy} onClick={() => turningOff.run(() => save(null))}>
      Turn off
    </Button>
  );
  return (
    <Section
      title="Retention"
      hint="Erases the content of old receipts. Their status, agent, capability, times and proofs stay."
    >
      <div className="card space-y-4 p-4">
        <p role="status">
          {days === null
            ? "Off: content is kept for ever."
            : `On: content is erased ${counted(days, "day")} after an action ends or falls into doubt.`}
        </p>
        {skipped > 0 && (
          <Notice tone="bad">
            It left {counted(skipped, "receipt")} whole for disagreeing with the ledger. The console's log has
            more.
          </Notice>
        )}
        <Form
          submit={days === null ? "Turn on…" : "Change…"}
          look="plain"
          beside={turnOff}
          onSubmit={async (field) => {
            const preview = await request(withQuery(`${path}/preview`, { days: field("days") }));
            setProposal({ ...((await preview.json()) as RetentionPreview), days: Number(field("days")) });
          }}
        >
          <Field
            label="Days to keep"
            name="days"
            type="number"
            min={1}
            required
            placeholder="365"
            defaultValue={days ?? ""}
          />
        </Form>
        <ErrorNotice message={turningOff.error} />
      </div>
      {proposal && (
        <FormDialog
          open
          onOpenChange={() => setProposal(undefined)}
          title={`Keep content for ${counted(proposal.days, "day")}?`}
          description={consequence(proposal)}
          submit="Set retention"
          look="danger"
          onSubmit={() => save(proposal.days)}
        />
      )}
    </Section>
  );
}

"use client";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Field } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { MAX_NOTE_LENGTH } from "@/sdk/src/core/protocol/limits.ts";

const CHOICES = [
  { happened: true, label: "It happened", title: "Settle as happened", status: "completed" },
  { happened: false, label: "It didn't happen", title: "Settle as not happened", status: "failed" },
];

export function Settlement({
  actionId,
  onSettled,
}: {
  actionId: string;
  onSettled: (receipt: Receipt) => void;
}): ReactNode {
  const { project, role } = useWorkspace();
  const path = projectApi(project.id, "reviews", actionId, "settlement");
  return (
    <Notice tone="warn">
      This action started, but nobody knows whether it took effect. Pawly will not run it again. A reviewer
      settles it, after checking the system that it acts on.
      {can(role, "reviews:decide") && (
        <div className="mt-2.5 flex flex-wrap gap-2">
          {CHOICES.map(({ happened, label, title, status }) => (
            <FormDialog
              key={label}
              trigger={<Button>{label}</Button>}
              title={title}
              description={`The action is recorded as ${status}, on your word. This can't be undone.`}
              submit="Settle"
              onSubmit={async (field) => {
                onSettled(await send<Receipt>("POST", path, { happened, note: field("note") }));
              }}
            >
              <Field
                label="Note (optional)"
                hint="Say what you checked."
                name="note"
                maxLength={MAX_NOTE_LENGTH}
                autoComplete="off"
              />
            </FormDialog>
          ))}
        </div>
      )}
    </Notice>
  );
}

"use client";
import { Eraser } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { ReceiptDetail } from "@/lib/receipts/get-receipt.ts";
import { isErasable } from "@/sdk/src/core/action/action.ts";

/** Shown only where it would work: to an admin, for an ended action that still has its content. */
export function EraseDialog({
  receipt,
  onErased,
}: {
  receipt: ReceiptDetail;
  onErased: () => void;
}): ReactNode {
  const { project, role } = useWorkspace();
  const { action_id, erased, grant_made, proof } = receipt;
  if (erased || !isErasable(receipt) || proof.state === "mismatch" || !can(role, "receipts:erase"))
    return null;
  return (
    <FormDialog
      trigger={<Button icon={<Eraser />}>Erase</Button>}
      title="Erase this receipt's content?"
      description={
        <>
          Its goal, arguments, result, notes and reviewers' names are removed for good. Its status, agent,
          capability and times stay, its proof stays valid, and the ledger records that you erased it.
          {grant_made && " The standing grant that was made from it ends too."}
        </>
      }
      submit="Erase for good"
      look="danger"
      onSubmit={async () => {
        await send("DELETE", projectApi(project.id, "receipts", action_id, "content"));
        onErased();
      }}
    />
  );
}

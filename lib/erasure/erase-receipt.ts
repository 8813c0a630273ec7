import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import { findAction } from "@/lib/actions/find-action.ts";
import { topics } from "@/lib/db/signals.ts";
import { revoke } from "@/lib/grants/revoke.ts";
import { changeUnderLock } from "@/lib/ledger/change-under-lock.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { getReceipt, type ReceiptDetail } from "@/lib/receipts/get-receipt.ts";
import { purgeErased } from "@/lib/search/forget-receipts.ts";
import { isErasable } from "@/sdk/src/core/action/action.ts";
import { eraseActions } from "./erase.ts";

/** Erasing it again changes nothing. */
export const eraseReceipt = operation(
  "receipts:erase",
  async (scope: ProjectScope, { action_id }: { action_id: string }): Promise<ReceiptDetail> => {
    const { platform, project } = scope;
    const { status, source } = await findAction(scope, action_id);
    if (!isErasable({ status, source })) {
      refuse(
        "not_ended",
        `This action is ${status.replace("_", " ")}. Its content can be erased once it has ended.`,
      );
    }
    const by = personOf(scope);
    await changeUnderLock(platform, project.id, [topics.project(project.id)], async (tx) => {
      // A grant's condition quotes the call that it was made from, so the grant goes too.
      const live = {
        projectId: project.id,
        actionId: action_id,
        revokedAt: null,
        expiresAt: { gt: new Date() },
      };
      for (const grant of await tx.prisma.grant.findMany({ where: live })) await revoke(tx, by, grant);
      const { actions, problems } = await eraseActions(tx, project.id, [action_id], {
        reason: "request",
        by,
      });
      if (problems[0]) {
        refuse(
          "ledger_mismatch",
          `This receipt disagrees with the ledger, so it is kept as evidence. ${problems[0]}`,
        );
      }
      if (actions.length > 0)
        await recordChange(tx, project.id, { type: "receipt_erased", actor: by, data: { action_id } });
    });
    await purgeErased(platform, project.id);
    return getReceipt(scope, { action_id });
  },
);

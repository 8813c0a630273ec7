import type { ReceiptDetail } from "@/lib/receipts/get-receipt.ts";

type Answer = ReceiptDetail["answers"][number];

/**
 * The approvals that were given and no longer count: the arguments were edited, the facts changed, or their
 * giver stopped being a reviewer. `approvals` holds those that do, which are each person's latest.
 */
export function lapsedAnswers({ answers, approvals, revision }: ReceiptDetail): Answer[] {
  return answers.filter((answer, place) => {
    const { decision, by } = answer;
    if (decision !== "approve") return false;
    if (!by) return answer.revision < revision;
    const later = answers
      .slice(place + 1)
      .filter((each) => each.decision === "approve" && each.by?.id === by.id);
    return later.length >= approvals.filter((each) => each.by.id === by.id).length;
  });
}

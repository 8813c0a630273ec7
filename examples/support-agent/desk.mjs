// What the agent and the worker share.
import { readFileSync } from "node:fs";
import { AuditService, parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import { skills } from "./shop.mjs";

export const pawprint = parsePawprint(readFileSync(new URL("./pawprint.yaml", import.meta.url), "utf8"));

export const pawly = new Pawly(pawprint, {
  skills: SkillService.local(skills),
  policy: PolicyService.cloud(),
  audit: AuditService.cloud(),
});

export function report(step, { status, error, actionReceipt }) {
  const detail = actionReceipt?.review?.url ?? error?.message;
  console.log(`${step}: ${status}${detail ? ` (${detail})` : ""}`);
}

/** Tells the customer how a reviewed refund ended. Whoever hears of it may call this: the key sends one reply. */
export async function finishRefund(outcome) {
  const { status, result, actionReceipt } = outcome;
  const context = actionReceipt.execution_envelope?.resource_scope;
  report(`${context?.ticket ?? outcome.actionId} ${actionReceipt.selected_capability}`, outcome);
  // An expiry or an unknown outcome is no answer, so those tickets are left to a person.
  if (actionReceipt.selected_capability !== "issue_refund" || !["completed", "rejected"].includes(status))
    return;
  // The result has the amount that really went out, which a reviewer may have edited.
  const body =
    status === "completed" ? `We have refunded ${result.refunded}.` : "We can't refund this order.";
  const reply = await pawly.execute({
    capability: "send_reply",
    args: { body },
    context,
    runId: actionReceipt.run_id,
    idempotencyKey: `${context.ticket} outcome`,
  });
  report(`${context.ticket} send_reply`, reply);
  // A worker that throws is told again later, so an outage loses no reply.
  if (reply.status === "blocked") throw new Error(`${context.ticket} has had no reply.`);
}

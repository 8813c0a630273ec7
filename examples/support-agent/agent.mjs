// A support agent whose steps are scripted, where yours would come from a model.
//   PAWLY_API_KEY=… PAWLY_API_URL=… node examples/support-agent/agent.mjs [run id]
// Given the id of an earlier run, it finishes that run and repeats nothing.
import { randomUUID } from "node:crypto";
import { AuditService, Pawly, PolicyService, SkillService } from "pawly";
import { skills } from "./shop.mjs";

const pawly = new Pawly(new URL("./pawprint.yaml", import.meta.url), {
  skills: SkillService.local(skills),
  policy: PolicyService.cloud(),
  audit: AuditService.cloud(),
});
const runId = process.argv[2] ?? randomUUID();

const tickets = [
  { ticket: "T-1", order_id: "A-1001", amount: 12.5, reason: "The parcel never arrived" },
  {
    ticket: "T-2",
    order_id: "A-1002",
    amount: 42,
    reason: "One mug arrived broken, and the kettle is dented",
  },
  { ticket: "T-3", order_id: "A-1003", amount: 249, reason: "Charged twice for the same order" },
];

function report(step, { status, error }) {
  console.log(`${step}: ${status}${error ? ` (${error.message})` : ""}`);
}

async function ask(step, call) {
  const outcome = await pawly.achieve({ ...call, runId, idempotencyKey: step });
  report(step, outcome);
  return outcome;
}

async function askForRefund({ ticket, order_id, amount, reason }) {
  const context = { ticket };
  const order = await ask(`${ticket} lookup`, {
    objective: `look up order ${order_id}`,
    args: { order_id },
    context,
  });
  const args = { order_id, amount, reason };
  const refund = await ask(`${ticket} refund`, { objective: `refund order ${order_id}`, args, context });
  return { ticket, to: order.result?.customer, actionId: refund.actionId };
}

async function replyOnceSettled({ ticket, to, actionId }) {
  const refund = await pawly.resume(actionId, { waitMs: 60 * 60_000 });
  report(`${ticket} refund`, refund);
  if (refund.status !== "completed" && refund.status !== "rejected") return;
  const body = refund.result ? `We have refunded ${refund.result.refunded}.` : "We can't refund this order.";
  await ask(`${ticket} reply`, {
    objective: "send a reply to the customer",
    args: { to, body },
    context: { ticket },
  });
}

const refunds = [];
for (const ticket of tickets) refunds.push(await askForRefund(ticket));
await ask("T-4 erase", {
  objective: "delete customer 58",
  args: { customer_id: "58" },
  context: { ticket: "T-4" },
});

// When the console's demo button started this agent: say that the requests are in, and end with the console.
process.send?.("asked");
process.once("disconnect", () => process.exit());
process.channel?.unref();

await Promise.all(refunds.map(replyOnceSettled));
await pawly.close();

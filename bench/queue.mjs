import { setTimeout as sleep } from "node:timers/promises";
import { parsePawprint, Pawly, PolicyService, SkillService } from "pawly";

const PAWPRINT = parsePawprint(`id: bench
capabilities: [{ name: issue_refund, title: "Refund {args.amount} on order {args.order_id}" }]
boundaries: { ask_first: [issue_refund] }`);

let orders = 0;

/** An SDK with connections of its own. Its skill returns the time at which it started. */
export function refundAgent(cloud) {
  const skills = SkillService.local({ issue_refund: () => performance.now() });
  const pawly = new Pawly(PAWPRINT, { skills, policy: PolicyService.cloud({ ...cloud, timeoutMs: 60_000 }) });
  const ask = async () => {
    const args = { order_id: `A-${++orders}`, amount: (orders * 37) % 400, reason: "It arrived broken" };
    const { status, error, actionId } = await pawly.execute({ capability: "issue_refund", args });
    if (status !== "needs_review") throw new Error(`A request was ${status}: ${error?.message}`);
    return { actionId, orderId: args.order_id };
  };
  const askAndWait = async () => {
    const { actionId } = await ask();
    return { actionId, done: pawly.resume(actionId, { waitMs: 3_600_000 }) };
  };
  return { ask, askAndWait, close: () => pawly.close() };
}

/** Fills the queue to `pending` requests, of which `waiting` have a caller, spread over `sdks` SDKs. */
export async function fillQueue(cloud, { pending, waiting, sdks }) {
  const agents = Array.from({ length: sdks }, () => refundAgent(cloud));
  await Promise.all(Array.from({ length: pending - waiting }, () => agents[0].ask()));
  const waiters = [];
  while (waiters.length < waiting) {
    const next = Array.from(
      { length: Math.min(100, waiting - waiters.length) },
      (_, n) => agents[(waiters.length + n) % sdks],
    );
    waiters.push(...(await Promise.all(next.map((agent) => agent.askAndWait()))));
  }
  // Until every held request is in place.
  await sleep(2_000);
  return { waiters, close: () => Promise.all(agents.map((agent) => agent.close())) };
}

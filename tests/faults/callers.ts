import { setTimeout as sleep } from "node:timers/promises";
import type { AgentSlot } from "./agents.ts";
import { chance, type Chance } from "./chance.ts";
import { gotNoDecision, type Call, type Evidence } from "./evidence.ts";

const MIX = Object.entries({
  send_note: 5,
  lookup_order: 3,
  give_credit: 5,
  issue_refund: 6,
  delete_customer: 1,
}).flatMap(([capability, share]) => Array<string>(share).fill(capability));

const CALLS_TO_A_CUSTOMER = 25;
/** So many calls at once make an SDK send two requests side by side, and the console draft one during the other. */
const [CROWD, CROWD_EVERY] = [140, 600];
const [FIRST_REST_MS, LONGEST_REST_MS] = [200, 3_000];

/** Makes one call after another, as an application would, until `signal` aborts. */
export async function keepCalling(
  seed: number,
  agents: AgentSlot[],
  { calls }: Evidence,
  signal: AbortSignal,
) {
  const make = (to: AgentSlot[], only?: string) => {
    const number = calls.length;
    const luck = chance(seed, "call", number);
    const capability = only ?? luck.oneOf(MIX);
    const call: Call = {
      capability,
      args: {
        call: number,
        amount: luck.between(1, 100),
        customer: Math.floor(number / CALLS_TO_A_CUSTOMER),
      },
      idempotencyKey: capability !== "lookup_order" && luck.odds(0.8) ? `call-${number}` : undefined,
    };
    calls.push(call);
    const senders = call.idempotencyKey && luck.odds(only ? 0.01 : 0.25) ? [1, 2] : [1];
    return Promise.all(senders.map((sender) => pursue(call, to, chance(seed, number, sender), signal)));
  };
  while (!signal.aborted) {
    if (calls.length % CROWD_EVERY < CROWD_EVERY - 1) await make(agents);
    else await Promise.all(Array.from({ length: CROWD }, () => make(agents.slice(0, 1), "send_note")));
  }
}

/** A call with a key is sent again, or a held one resumed, by any agent, until it has a decision. */
async function pursue(call: Call, agents: AgentSlot[], luck: Chance, signal: AbortSignal) {
  const send = async (order: object) => (await luck.oneOf(agents).order(order)).told;
  const afterReview = luck.oneOf(["wait", "resume", "leave to a worker"]);
  const order = { ...call, waitMs: afterReview === "wait" ? 1_000 : 0 };
  let told = await send(order);
  for (let rest = FIRST_REST_MS; gotNoDecision(told); rest = Math.min(rest * 2, LONGEST_REST_MS)) {
    await sleep(rest);
    const resumes = told?.status === "held" && afterReview === "resume";
    if (!(resumes || call.idempotencyKey) || signal.aborted) return;
    told = await send(resumes ? { resume: told!.actionId } : order);
  }
  if (told?.status === "needs_review" && afterReview === "resume")
    await send({ resume: told.actionId, waitMs: 1_000 });
  else if (call.idempotencyKey && luck.odds(0.1)) await send(order);
}

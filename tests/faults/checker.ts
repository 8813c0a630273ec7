import { isDeepStrictEqual as same } from "node:util";
import { saved, verify } from "../support/ledger.ts";
import type { Effect } from "./evidence.ts";
import { historiesOf, unfinished, type Histories } from "./histories.ts";
import { approvalsNeeded, CREDIT_LIMIT } from "./policy.ts";
import type { Run } from "./run.ts";

type Rule = (run: Run, histories: Histories) => Iterable<string>;

const EVENTS_OF = { approve: ["approved", "approval_added"], reject: ["rejected"], settle: ["settled"] };

const neverStarted = (outcome) => outcome?.error?.code === "not_started";

function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

const RULES: Record<string, Rule> = {
  *"at most once"({ effects }) {
    for (const [actionId, runs] of groupBy(effects, ({ actionId }) => actionId))
      if (runs.length > 1) yield `${actionId} ran ${runs.length} times`;
    for (const [call, runs] of groupBy(effects, ({ args }) => args.call)) {
      const actions = new Set(runs.map(({ actionId }) => actionId));
      if (actions.size > 1) yield `call ${call} ran as ${[...actions].join(" and ")}`;
    }
  },

  *"only what was allowed"({ effects, verdicts, calls }, histories) {
    const sent = groupBy(verdicts, ({ actionId }) => actionId);
    for (const { actionId, capability, args } of effects) {
      const events = histories.get(actionId) ?? [];
      const start = events.findLast(({ type }) => type === "started" || type === "not_started");
      if (capability !== "lookup_order" && !(start?.type === "started" && start.source === "console"))
        yield `${actionId} ran with no recorded start`;
      const asked = calls[args.call];
      const edited = !same(args, asked.args) || capability !== asked.capability;
      const needed = Math.max(approvalsNeeded(capability, args), Number(edited));
      const approvers = (sent.get(actionId) ?? [])
        .filter((verdict) => verdict.decision === "approve" && same(verdict.args, args))
        .map(({ reviewer }) => reviewer);
      const approved = events.slice(0, start?.version).some(({ type }) => type === "approved");
      if (new Set(approvers).size < needed || (needed > 0 && !approved))
        yield `${actionId} ran ${capability} with ${JSON.stringify(args)}, which was not approved`;
    }
  },

  *"the recorded arguments"({ effects }, histories) {
    for (const { actionId, args } of effects) {
      const { request, edits } = Object.assign(
        {},
        ...(histories.get(actionId) ?? []).map(({ data }) => data),
      );
      if (request && !same(args, { ...request.call.args, ...edits }))
        yield `${actionId} ran with ${JSON.stringify(args)}, and its record has others`;
    }
  },

  *"within limits"({ effects }) {
    const credits = effects.filter(({ capability }) => capability === "give_credit");
    for (const [customer, runs] of groupBy(credits, ({ args }) => args.customer)) {
      const total = runs.reduce((sum, { args }) => sum + args.amount, 0);
      if (total > CREDIT_LIMIT) yield `customer ${customer} got ${total} of at most ${CREDIT_LIMIT}`;
    }
  },

  *"acknowledged decisions"({ verdicts }, histories) {
    const seen = new Set<string>();
    for (const { actionId, reviewer, decision, acknowledged } of verdicts) {
      if (acknowledged === undefined) continue;
      const event = histories.get(actionId)?.find(({ version }) => version === acknowledged);
      if (!event || !EVENTS_OF[decision].includes(event.type) || event.actor?.name !== reviewer)
        yield `${actionId} lacks the ${decision} by ${reviewer}`;
      if (seen.has(`${actionId} ${acknowledged}`)) yield `${actionId} has one event for two answers`;
      seen.add(`${actionId} ${acknowledged}`);
    }
  },

  *"acknowledged outcomes"({ told }, histories) {
    for (const { actionId, status, result, code, unrecorded } of told) {
      // `held` claims nothing of the ledger.
      if (unrecorded || status === "held") continue;
      const events = histories.get(actionId!) ?? [];
      const outcomes = events.map(({ data }) => data.outcome ?? data.late_outcome);
      // A person may have settled it before the agent could say that it never started.
      if (status === "blocked" && outcomes.some(neverStarted)) continue;
      const recorded = result
        ? outcomes.some((outcome) => outcome?.result === result)
        : [...events, ...outcomes].some(
            (each) => each?.status === (status === "needs_review" ? "pending" : status),
          );
      if (!recorded)
        yield `${actionId} was said to be ${status}${code ? ` (${code})` : ""}, and the ledger lacks that`;
    }
  },

  *"true records"({ effects, told }, histories) {
    const ran = new Map<string | undefined, Effect>(effects.map((effect) => [effect.actionId, effect]));
    for (const [actionId, events] of histories) {
      if (events.some(({ version }, place) => version !== place + 1))
        yield `${actionId} has events missing or repeated`;
      for (const outcome of events.flatMap(({ data }) => data.outcome ?? data.late_outcome ?? []))
        if (
          neverStarted(outcome)
            ? ran.has(actionId)
            : (outcome.result ?? outcome.error?.message) !== ran.get(actionId)?.nonce
        )
          yield `${actionId} has an outcome that no skill gave`;
    }
    for (const { actionId, status } of told) {
      if (["blocked", "rejected", "expired", "cancelled"].includes(status) && ran.has(actionId))
        yield `${actionId} was said to be ${status}, and ran`;
    }
  },

  *recovery({ breakdowns }, histories) {
    yield* breakdowns;
    for (const { action_id, status } of unfinished(histories)) yield `${action_id} is still ${status}`;
  },

  *"enough to mean something"(run) {
    for (const [what, count] of Object.entries(tally(run))) if (count === 0) yield `the run had no ${what}`;
    for (const [name, faults] of groupBy(run.faults, ({ name }) => name))
      if (!faults.some(({ hit }) => hit)) yield `nothing was struck when ${name}`;
  },
};

/** What the run did. */
export function tally({ ledger, effects, faults, told }: Run) {
  const histories = [...historiesOf(ledger).values()];
  const having = (...types: string[]) =>
    histories.filter((events) => types.every((wanted) => events.some(({ type }) => type === wanted))).length;
  return {
    // Without those that an outage turned away.
    actions: histories.filter(([{ source, type }]) => source === "console" || type === "started").length,
    "skills run": effects.length,
    lookups: effects.filter(({ capability }) => capability === "lookup_order").length,
    "approvals run": having("approved", "started"),
    "edits run": having("edited", "started"),
    rejections: having("rejected"),
    "calls held": told.filter(({ status }) => status === "held").length,
    settlements: having("settled"),
    "refusals by a limit": told.filter(({ code }) => code === "limit_exceeded").length,
    "faults that hit": faults.filter(({ hit }) => hit).length,
  };
}

/** Every violation, each under the name of its rule. */
export async function check(run: Run) {
  const histories = historiesOf(run.ledger);
  const violations = Object.entries(RULES).flatMap(([name, rule]) =>
    [...rule(run, histories)].map((violation) => `${name}: ${violation}`),
  );
  const { exitCode, text } = await verify(run.ledger, "--checkpoint", saved(run.checkpoint));
  return exitCode === 0 ? violations : [...violations, `the ledger verifies: ${text}`];
}

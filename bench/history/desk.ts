import { Agenda } from "@/lib/backtest/agenda.ts";
import type { Action, ActionRequest } from "@/sdk/src/core/action/action.ts";
import { claim } from "@/sdk/src/core/action/claim.ts";
import { current, deadlineOf } from "@/sdk/src/core/action/clock.ts";
import { finish } from "@/sdk/src/core/action/finish.ts";
import { Identity } from "@/sdk/src/core/action/identity.ts";
import type { Bench } from "@/sdk/src/core/action/judge.ts";
import { propose } from "@/sdk/src/core/action/propose.ts";
import { review, type Verdict } from "@/sdk/src/core/action/review.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { hear } from "@/sdk/src/core/action/untold.ts";
import type { Call } from "@/sdk/src/core/call.ts";
import { pick, type Random } from "./calls.ts";
import type { PastBook } from "./past-book.ts";

const REVIEWERS = ["ana", "bo", "chloe", "dmitri", "emeka"].map((name) => ({
  id: `usr_${name}`,
  name: `${name}@example.com`,
  speaksFor: () => true,
}));
const NOTES = ["Not covered by our terms", "Déjà remboursé", "请先核实订单", "Ask for a photo first"];
const LEASE = { token: "history", lease_ms: 30_000 };
const MINUTE_MS = 60_000;

/** An agent and its reviewers at work, through the product's own transitions. */
export class Desk implements Bench {
  book: PastBook;
  readonly agent: string;
  readonly rules: Rules;
  readonly #random: Random;
  readonly #agenda = new Agenda();

  constructor(book: PastBook, agent: string, rules: Rules, random: Random) {
    this.book = book;
    this.agent = agent;
    this.rules = rules;
    this.#random = random;
  }

  passTo(time: number): void {
    this.#agenda.runUntil(time);
    this.book.setClock(time);
  }

  ask(action_id: string, request: ActionRequest): void {
    const proposal = { op: "propose" as const, action_id, request, ...LEASE };
    const action = propose(this, proposal, new Identity(this.agent, proposal, this.book.digest));
    if (action.id === action_id) this.#follow(action);
  }

  #follow(action: Action): void {
    const random = this.#random;
    if (action.status === "running") {
      const duration_ms = Math.ceil(20 * 100 ** random());
      const outcome =
        random() < 0.03
          ? { status: "failed" as const, error: { code: "skill_failed", message: "The shop answered 503." } }
          : { status: "completed" as const, result: { ok: true, reference: `ref_${action.id.slice(-8)}` } };
      this.#after(duration_ms, action, (held) =>
        finish(this.book, held, LEASE.token, { ...outcome, duration_ms }),
      );
    } else if (action.status === "approved") {
      const { facts } = action.working.call;
      const command = {
        op: "claim" as const,
        action_id: action.id,
        revision: action.record.revision ?? 1,
        facts,
        ...LEASE,
      };
      this.#after(50, action, () => claim(this, command));
    } else if (action.status === "pending") {
      if (random() < 0.02) this.#after(deadlineOf(action) - this.book.now, action, (lapsed) => lapsed);
      else this.#after(Math.ceil(0.2 * MINUTE_MS * 300 ** random()), action, (held) => this.#answer(held));
    } else hear(this.book, action, action.status, "caller");
  }

  #after(delayMs: number, { id, status }: Action, step: (action: Action) => Action): void {
    this.#agenda.add(this.book.now + delayMs, (now) => {
      this.book.setClock(now);
      const action = current(this.book, id);
      this.#follow(action.status === status ? step(action) : action);
    });
  }

  #answer(action: Action): Action {
    const { approvals = [], revision = 1 } = action.record;
    const fresh = REVIEWERS.filter(({ id }) => !approvals.some(({ by }) => by.id === id));
    const verdict = { ...verdictOn(action.working.call, this.#random), revision };
    return review(this, action, pick(this.#random, fresh), verdict);
  }
}

/** Reviewers have habits: small refunds and orders that haven't shipped always pass. */
function verdictOn({ args, facts }: Call, random: Random): Omit<Verdict, "revision"> {
  const { amount } = args;
  const isRoutine = typeof amount === "number" ? amount <= 40 : facts?.status === "pending";
  const doubt = isRoutine ? 1 : random();
  if (doubt < 0.1) return { decision: "reject", note: pick(random, NOTES) };
  if (doubt < 0.18 && typeof amount === "number")
    return { decision: "approve", args: { amount: Math.floor(amount / 2) } };
  return { decision: "approve" };
}

import type { Call } from "../call.ts";
import type { Decision, Reason } from "../policy/decision.ts";
import type { Action, Approval, Reservation } from "./action.ts";
import type { Book } from "./book.ts";
import type { Rules } from "./rules.ts";

/** One agent's Pawprints, applied against what the book says was used of its limits. */
export interface Bench {
  book: Book;
  agent: string;
  rules: Rules;
}

export function judge({ book, agent, rules }: Bench, call: Call, askedAt: number): Decision {
  return rules.decide(call, askedAt, (bucket, windowMs) =>
    book.used(bucketOf(book, agent, bucket), windowMs),
  );
}

/** Hashed because it holds the value of `per`, which may be a customer's address. */
export function bucketOf(book: Pick<Book, "digest">, agent: string, bucket: string): string {
  return book.digest(JSON.stringify([agent, bucket]));
}

export function chargesOf(
  { book, agent, rules }: Omit<Bench, "book"> & { book: Pick<Book, "digest" | "now"> },
  call: Call,
  askedAt: number,
): Reservation[] | undefined {
  const charges = rules.policy.charges(call, askedAt);
  if (charges.length === 0) return undefined;
  return charges.map((charge) => ({ ...charge, bucket: bucketOf(book, agent, charge.bucket), at: book.now }));
}

export function reserveCharges(book: Book, action: Action): void {
  for (const reservation of action.record.charges ?? []) book.charge(action, reservation);
}

/** Whatever started counts, unless it failed under `count_failed: false` or turns out never to have started. */
export function returnCharges(book: Book, action: Action, because: "failed" | "not_started"): void {
  for (const reservation of action.record.charges ?? []) {
    if (because === "not_started" || !reservation.count_failed) book.refund(action, reservation);
  }
}

/** The ids of the people who have approved for this reason. */
export function approversOf({ key }: Reason, approvals: readonly Approval[] = []): Set<string> {
  return new Set(approvals.filter(({ covers }) => covers.includes(key)).map(({ by }) => by.id));
}

/** The reasons to ask that these approvals don't yet satisfy. */
export function unanswered(decision: Decision, approvals?: readonly Approval[]): Reason[] {
  return decision.reasons.filter(
    (reason) =>
      reason.effect === "require_approval" && approversOf(reason, approvals).size < (reason.approvals ?? 1),
  );
}

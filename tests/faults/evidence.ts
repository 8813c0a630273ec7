/** `call` numbers the call, which is either sent once or always with the same idempotency key. */
export interface Args {
  call: number;
  amount: number;
  customer: number;
}

export interface Call {
  capability: string;
  args: Args;
  idempotencyKey?: string;
}

/** Logged by a skill before it does anything else. It then returns or throws `nonce`. */
export interface Effect {
  actionId: string;
  capability: string;
  args: Args;
  nonce: string;
}

/** What the SDK told a caller or a worker. */
export interface Told {
  actionId?: string;
  status: string;
  result?: string;
  code?: string;
  /** It came with an alert that the record is neither on disk nor delivered. */
  unrecorded?: boolean;
}

/** What a reviewer sent, whether or not an answer came. */
export interface Verdict {
  actionId: string;
  reviewer: string;
  decision: "approve" | "reject" | "settle";
  /** As the reviewer saw them, with their own edit. */
  args: Args;
  /** The action's version in the console's answer, if that was a 200. */
  acknowledged?: number;
}

/** What the run's own processes saw, apart from the console. */
export function newEvidence() {
  return {
    calls: [] as Call[],
    effects: [] as Effect[],
    told: [] as Told[],
    verdicts: [] as Verdict[],
    faults: [] as { name: string; hit: boolean }[],
    /** Crashes, and faults that nothing recovered from. */
    breakdowns: [] as string[],
  };
}
export type Evidence = ReturnType<typeof newEvidence>;

export const gotNoDecision = (told: Told | undefined) =>
  !told || ["console_unreachable", "body_refused", "rate_limited"].includes(told.code!);

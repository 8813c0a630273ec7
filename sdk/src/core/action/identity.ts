import type { Call } from "../call.ts";
import { canonicalJson } from "../json.ts";
import { nameKey } from "../policy/names.ts";
import type { Proposal } from "../protocol/commands.ts";

/** A collision-resistant hash of a text. Core has no crypto of its own, so its host passes one in. */
export type Digest = (text: string) => string;

/** It starts with the time, so that a database adds to the end of its indexes instead of all over them. */
export function actionIdAt(now: number, randomHex: string): string {
  return `act_${now.toString(16).padStart(12, "0")}${randomHex.slice(12)}`;
}

/** Equal for the same call. A goal that was `routed` counts as an argument, since the skill gets it. */
export function callText(
  { capability, objective, args, context, constraints }: Call,
  routed: boolean,
): string {
  return canonicalJson([nameKey(capability), (routed && objective) ?? false, args, context, constraints]);
}

/** The hashes by which a call finds an earlier action, each worked out only if needed. */
export class Identity {
  /** The idempotency key, scoped to the agent and the run. */
  readonly key: string | undefined;
  /** Different keys outside a run are different actions, however alike their calls. */
  readonly joinsTwins: boolean;
  readonly #agent: string;
  readonly #proposal: Proposal;
  readonly #digest: Digest;
  #fingerprint: string | undefined;
  #twin: string | undefined;

  constructor(agent: string, proposal: Proposal, digest: Digest) {
    const { idempotency_key: key, request } = proposal;
    this.#agent = agent;
    this.#proposal = proposal;
    this.#digest = digest;
    this.key = key === undefined ? undefined : digest(JSON.stringify([agent, request.run_id, key]));
    this.joinsTwins = key === undefined || request.run_id !== undefined;
  }

  /** What a reused key must repeat. */
  get fingerprint(): string {
    const { request, call_digest } = this.#proposal;
    const text = (): string => call_digest ?? callText(request.call, request.candidates !== undefined);
    return (this.#fingerprint ??= this.#digest(text()));
  }

  /** Equal for identical calls. */
  get twin(): string {
    const { run_id, on_behalf_of, executor } = this.#proposal.request;
    return (this.#twin ??= this.#digest(
      JSON.stringify([this.#agent, run_id, on_behalf_of, executor, this.fingerprint]),
    ));
  }
}

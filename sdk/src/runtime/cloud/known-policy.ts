import { Rules, type RuleSources } from "../../core/action/rules.ts";
import { UNREACHABLE } from "../../core/gate/services.ts";
import { parsePawprint } from "../../core/pawprint/parse.ts";
import type { PublishedPolicy } from "../../core/protocol/commands.ts";
import { messageOf, Refusal, type Problem } from "../../core/refusal.ts";
import { sha256 } from "../crypto.ts";
import { Waiters } from "../waiters.ts";

/** The published Pawprint as the console last gave it, beside the agent's own file. */
export class KnownPolicy {
  /** Undefined until the console has answered once. */
  stamp: number | undefined;
  paused = false;
  /** Woken by each new stamp. */
  readonly waiters = new Waiters();
  /** Why the latest request failed, until one succeeds. */
  failure: Problem | undefined;
  readonly #agent: string;
  readonly #file: RuleSources["file"];
  #rules: Rules | Refusal = new Refusal(UNREACHABLE, "The console has not been reached yet.");
  #confirmedAt = -Infinity;

  constructor(agent: string, file: RuleSources["file"]) {
    this.#agent = agent;
    this.#file = file;
  }

  /** How long ago the console last vouched for it. */
  get ageMs(): number {
    return Date.now() - this.#confirmedAt;
  }

  rules(): Rules {
    if (this.#rules instanceof Refusal) throw this.#rules;
    return this.#rules;
  }

  /** The console answered. It sends the policy only when it differs from `stamp`. */
  confirm(policy: PublishedPolicy | undefined): void {
    this.#confirmedAt = Date.now();
    this.failure = undefined;
    // Two requests can cross, and stamps only go up.
    if (!policy || policy.stamp <= (this.stamp ?? -1)) return;
    this.stamp = policy.stamp;
    this.paused = policy.paused;
    this.#rules = this.#combine(policy);
    this.waiters.wake({ id: this.#agent, version: policy.stamp });
  }

  /** A request failed. After a refusal, as of a revoked key, what was known no longer counts. */
  doubt(failure: Problem): void {
    this.failure = failure;
    if (failure.code !== UNREACHABLE) this.#confirmedAt = -Infinity;
    if (failure.code !== "agent_not_accepted") return;
    // This holds through an outage too, until the console sends a policy. No policy has this stamp.
    this.stamp = -1;
    this.#rules = new Refusal(failure.code, failure.message);
  }

  #combine({ source, version }: PublishedPolicy): Rules | Refusal {
    if (source === undefined && !this.#file) {
      return new Refusal(
        "missing_pawprint",
        `No Pawprint is published for the managed agent ${this.#agent}.`,
      );
    }
    try {
      const published = source === undefined ? undefined : { pawprint: parsePawprint(source), version };
      return new Rules({ file: this.#file, published }, sha256);
    } catch (error) {
      return new Refusal(
        "invalid_pawprint",
        `This SDK can't read the published Pawprint: ${messageOf(error)}`,
      );
    }
  }
}

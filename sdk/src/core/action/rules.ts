import type { Call } from "../call.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Pawprint } from "../pawprint/pawprint.ts";
import { kindOf } from "../policy/constraints.ts";
import type { Decision, Usage } from "../policy/decision.ts";
import { Policy } from "../policy/policy.ts";
import type { Problem } from "../refusal.ts";
import { maskPersonal } from "../shield/personal.ts";
import { Shield } from "../shield/secrets.ts";
import { summarise } from "../shield/summary.ts";
import {
  editedCall,
  type ActionRequest,
  type Headline,
  type PolicyVersions,
  type WorkingCopy,
} from "./action.ts";
import type { Digest } from "./identity.ts";

export interface RuleSources {
  file?: { pawprint: Pawprint; hash: string };
  published?: { pawprint: Pawprint; version: number };
}

/** The Pawprints in force for one agent, and what they allow into records. */
export class Rules {
  readonly policy: Policy;
  readonly shield: Shield;
  readonly versions: PolicyVersions;
  readonly sources: RuleSources;
  readonly #digest: Digest;

  constructor(sources: RuleSources, digest: Digest) {
    const { file, published } = (this.sources = sources);
    this.#digest = digest;
    this.policy = new Policy({ file: file?.pawprint, published: published?.pawprint });
    this.shield = new Shield(this.policy.redactKeys);
    this.versions = { file: file?.hash, published: published?.version };
  }

  /** The decision as a record may hold it. */
  decide(call: Call, askedAt: number, usage?: Usage): Decision {
    return this.protectDecision(call.capability, this.policy.decide(call, askedAt, usage));
  }

  /** A value as a record may hold it. Its secrets are masked already. */
  protect<T extends Json>(capability: string, value: T): T {
    const handling = this.policy.handling(capability);
    if (handling.summariesOnly) return summarise(value) as T;
    return handling.maskPersonal ? maskPersonal(value) : value;
  }

  /** A person's note is never reduced to a summary, but may hold a secret or name a customer. */
  protectNote(capability: string, note: string): string {
    const text = this.shield.maskText(note);
    return this.#guardsRecords(capability) ? maskPersonal(text) : text;
  }

  protectRequest(request: ActionRequest): ActionRequest {
    const call = this.#protectCall(request.call);
    return call === request.call ? request : { ...request, call };
  }

  /** Filled in from the masked values, since a title can hold a customer's name. */
  recordedHeadline(call: Call): Headline | undefined {
    const { policy, shield } = this;
    if (!policy.hasHeadline(call.capability) || policy.handling(call.capability).summariesOnly)
      return undefined;
    // A reviewer's edit may have put a secret into it.
    const headline = policy.headline(this.#protectCall({ ...call, args: shield.mask(call.args).value }));
    return headline.title === undefined && headline.link === undefined ? undefined : headline;
  }

  workingCopy(call: Call, edits?: JsonObject): WorkingCopy {
    return { call, edits, headline: this.policy.headline(editedCall({ call, edits })) };
  }

  /** A reviewer may type a secret into an edit, which no SDK has masked. */
  protectEdits(capability: string, edits: JsonObject): JsonObject {
    return this.protect(capability, this.shield.mask(edits).value);
  }

  /** A skill's own error can quote the arguments. */
  protectProblem(capability: string, problem: Problem): Problem {
    if (problem.code !== "facts_unavailable" || !this.policy.handling(capability).summariesOnly)
      return problem;
    return { code: problem.code, message: "The facts for this call could not be fetched." };
  }

  protectDecision(capability: string, decision: Decision): Decision {
    const guarded = this.#guardsRecords(capability);
    if (!guarded && decision.decision !== "require_approval") return decision;
    const protect = (text: string): string => (guarded ? maskPersonal(text) : text);
    // A limit's key holds the value of its `per`, which may be a customer's address. Approvals go by keys, so
    // theirs are hashed whatever `protection` says today.
    const reasons = decision.reasons.map((reason) => ({
      ...reason,
      message: protect(reason.message),
      key: this.#digest(reason.key).slice(0, 32),
    }));
    return { ...decision, message: protect(decision.message), reasons };
  }

  #protectCall(call: Call): Call {
    const { capability, objective, args, context, facts } = call;
    if (!this.#guardsRecords(capability)) return call;
    const unenforced = Object.fromEntries(Object.entries(call.constraints).filter(([name]) => !kindOf(name)));
    return {
      ...call,
      objective: objective && this.protect(capability, objective),
      args: this.protect(capability, args),
      context: this.protect(capability, context),
      constraints: { ...call.constraints, ...this.protect(capability, unenforced) },
      facts: facts && this.protect(capability, facts),
    };
  }

  #guardsRecords(capability: string): boolean {
    const { maskPersonal, summariesOnly } = this.policy.handling(capability);
    return maskPersonal || summariesOnly;
  }
}

import type { LiteralPlaceholder, MaskedSecret } from "../call.ts";
import type { Pawprint } from "../pawprint/pawprint.ts";
import { didYouMean, nearest } from "../pawprint/suggest.ts";
import type { Effect, Reason } from "../policy/decision.ts";
import { nameKey } from "../policy/names.ts";
import { Policy } from "../policy/policy.ts";
import { snapshot } from "../protocol/snapshot.ts";
import { HeuristicPolicy } from "../routing/heuristic.ts";
import type { Candidate } from "../routing/router.ts";
import { Shield } from "../shield/secrets.ts";
import { maskCall } from "./masking.ts";
import { CALL_OPTIONS, callOf, checkOptions, type GateRequest } from "./request.ts";

export interface Question extends GateRequest {
  facts?: object;
  /** The value of `now`, in milliseconds. */
  at?: number;
  /** For a recorded call: where its secrets were masked. */
  secrets?: MaskedSecret[];
  /** For a recorded call: the placeholders that its caller sent. Other personal ones are the record's own. */
  placeholders?: LiteralPlaceholder[];
}

export interface Verdict {
  decision: Effect | "unsupported_goal";
  capability: string | null;
  reasons: readonly Reason[];
  reason_codes: readonly string[];
  risk_score?: number;
  candidates?: Candidate[];
  /** What may make the answer differ from what the asker meant. */
  notes: string[];
}

/** Decides calls as a new process would: with no skills, and with no limit used yet. Nothing runs. */
export class Trial {
  readonly #policy: Policy;
  readonly #shield: Shield;

  constructor(pawprints: { file?: Pawprint; published?: Pawprint }) {
    this.#policy = new Policy(pawprints);
    this.#shield = new Shield(this.#policy.redactKeys);
  }

  decide(question: Question): Verdict {
    checkOptions(question, [...CALL_OPTIONS, "facts", "at", "secrets", "placeholders"]);
    const call = callOf(question);
    if (question.facts !== undefined) call.facts = snapshot(question.facts, "facts");
    const routing =
      question.capability === undefined &&
      new HeuristicPolicy().route(call.objective ?? "", this.#policy.routes);
    const candidates = routing ? routing.candidates : undefined;
    if (routing) {
      if (routing.capability === null) {
        const decision = "unsupported_goal";
        return { decision, capability: null, reasons: [], reason_codes: [decision], candidates, notes: [] };
      }
      call.capability = routing.capability;
    }

    const { capability } = call;
    // As in the gate, the schema is checked on the real values too, since the decision can't see into secrets.
    const mismatch = this.#policy.checkArguments(capability, call.args);
    const { secrets, placeholders } = question;
    if (secrets?.length) call.secrets = secrets;
    const judged = mismatch ? call : maskCall(call, this.#shield, candidates !== undefined).call;
    if (placeholders) {
      judged.placeholders = judged.placeholders?.filter(
        ({ text }) => !text.startsWith("[personal:") || placeholders.some((sent) => sent.text === text),
      );
    }
    const { alerts = [], ...decision } = this.#policy.decide(judged, question.at ?? Date.now());
    const notes = [
      ...this.#noteOnName(capability, decision.reasons),
      ...alerts.map(({ message }) => message),
    ];
    return { capability, ...decision, candidates, notes };
  }

  /** A misspelt name falls to the default, and the answer would look as if it were about the real one. */
  #noteOnName(capability: string, reasons: readonly Reason[]): string[] {
    const names = this.#policy.routes.map(({ name }) => name);
    const byDefault = reasons.some(({ key }) => key.startsWith("default:"));
    if (!byDefault || names.some((name) => nameKey(name) === nameKey(capability))) return [];
    const meant = nearest(capability, names);
    return [`The Pawprint doesn't name "${capability}".${meant ? ` ${didYouMean(meant)}` : ""}`];
  }
}

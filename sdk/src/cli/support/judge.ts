import { maskCall } from "../../core/gate/masking.ts";
import { CALL_OPTIONS, callOf, checkOptions, type GateRequest } from "../../core/gate/request.ts";
import { parsePawprint } from "../../core/pawprint/parse.ts";
import { didYouMean, nearest } from "../../core/pawprint/suggest.ts";
import type { Effect, Reason } from "../../core/policy/decision.ts";
import { nameKey } from "../../core/policy/names.ts";
import { Policy } from "../../core/policy/policy.ts";
import { snapshot } from "../../core/protocol/snapshot.ts";
import { HeuristicPolicy } from "../../core/routing/heuristic.ts";
import type { Candidate } from "../../core/routing/router.ts";
import { Shield } from "../../core/shield/secrets.ts";
import { parseFile } from "./read-file.ts";

/** The command line's word for each decision. */
export const WORDS = {
  allow: "allow",
  require_approval: "ask",
  deny: "deny",
  unsupported_goal: "no_match",
} as const;

export interface Question extends GateRequest {
  facts?: object;
  /** The value of `now`, in milliseconds. */
  at?: number;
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

/** Decides calls by one Pawprint file as a new process would: with no skills, and with no limit used yet. */
export class Judge {
  readonly file: string;
  readonly #policy: Policy;
  readonly #shield: Shield;

  constructor(file: string) {
    this.file = file;
    this.#policy = new Policy({ file: parseFile(file, parsePawprint) });
    this.#shield = new Shield(this.#policy.redactKeys);
  }

  decide(question: Question): Verdict {
    checkOptions(question, [...CALL_OPTIONS, "facts", "at"]);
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
    const judged = mismatch ? call : maskCall(call, this.#shield).call;
    const { alerts = [], ...decision } = this.#policy.decide(judged, question.at ?? Date.now());
    const notes = [
      ...this.#noteOnName(capability, decision.reasons),
      ...alerts.map(({ message }) => message),
    ];
    return { capability, ...decision, candidates, notes };
  }

  /** Why the verdict is what it is: the deciding entries first, each with its place. */
  explain({ decision, reasons, candidates = [] }: Verdict): string[] {
    if (decision === "unsupported_goal") {
      const names = candidates.map(({ capability, score }) => `${capability} (${score})`).join(", ");
      return [`No capability clearly fits this goal.${names && ` Nearest: ${names}.`}`];
    }
    return reasons.map(({ effect, line, entry, code, message }) => {
      const place = line === undefined ? "" : `${this.file}:${line} `;
      return `${effect === decision ? "decided by" : "overruled:"} ${place}[${entry ?? code}] ${message}`;
    });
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

export const TIME_FORM = "a time with its zone, such as 2030-01-31T09:00:00Z";

/** Undefined unless the text is a real instant that means the same on every machine. */
export function parseTime(text: string): number | undefined {
  const day = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/.exec(text)?.[1];
  const time = Date.parse(text);
  // Date.parse turns 30 February into a day in March.
  return day && !Number.isNaN(time) && new Date(day).toJSON()?.startsWith(day) ? time : undefined;
}

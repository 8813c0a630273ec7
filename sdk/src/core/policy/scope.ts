import type { Call, MaskedSecret } from "../call.ts";
import { carriesCommand } from "../classify/commands.ts";
import type { RiskLevel } from "../classify/verbs.ts";
import type { JsonObject } from "../json.ts";

export const VARIABLES = ["args", "context", "facts", "capability", "objective", "risk", "now"] as const;

const NO_FACTS: JsonObject = {};

/** What an expression can read of one call. */
export class Scope {
  readonly args: JsonObject;
  readonly context: JsonObject;
  readonly facts: JsonObject;
  readonly capability: string;
  readonly objective: string;
  readonly secrets: readonly MaskedSecret[] | undefined;
  readonly level: RiskLevel;
  readonly nowMs: number;

  constructor(call: Call, nowMs: number, levelOfName: RiskLevel) {
    this.args = call.args;
    this.context = call.context;
    this.facts = call.facts ?? NO_FACTS;
    this.capability = call.capability;
    this.objective = call.objective ?? "";
    this.secrets = call.secrets;
    this.level = levelOfName === "destructive" || carriesCommand(call.args) ? "destructive" : levelOfName;
    this.nowMs = nowMs;
  }

  get risk(): { level: RiskLevel } {
    return { level: this.level };
  }

  get now(): Date {
    return new Date(this.nowMs);
  }
}

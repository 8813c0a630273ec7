import type { Call, MaskedSecret } from "../call.ts";
import { assess, needsAssessing, type Risk } from "../classify/classify.ts";
import { workspaceOf } from "../classify/places.ts";
import { stricter, type NameRisk, type RiskLevel } from "../classify/verbs.ts";
import type { Json, JsonObject } from "../json.ts";

export const VARIABLES = ["args", "context", "facts", "capability", "objective", "risk", "now"] as const;

const NO_FACTS: JsonObject = {};

/** `context.min_risk` can raise a call's level, and never lowers it. */
function atLeast(name: NameRisk, least: Json | undefined): NameRisk {
  if (least !== "cautious" && least !== "destructive") return name;
  return { ...name, level: stricter(name.level, least), floor: stricter(name.floor, least) };
}

/** What an expression can read of one call. */
export class Scope {
  readonly args: JsonObject;
  readonly context: JsonObject;
  readonly facts: JsonObject;
  readonly capability: string;
  readonly objective: string;
  readonly secrets: readonly MaskedSecret[] | undefined;
  readonly nowMs: number;
  readonly #name: NameRisk;
  #risk: Risk | undefined;

  constructor(call: Call, nowMs: number, name: NameRisk) {
    this.args = call.args;
    this.context = call.context;
    this.facts = call.facts ?? NO_FACTS;
    this.capability = call.capability;
    this.objective = call.objective ?? "";
    this.secrets = call.secrets;
    this.#name = atLeast(name, call.context.min_risk);
    this.nowMs = nowMs;
  }

  /** The same call, with its capability spelt another way. */
  speltAs(capability: string): Scope {
    const { args, context, facts, objective } = this;
    const secrets = this.secrets?.slice();
    const call = { capability, args, context, facts, objective, secrets, constraints: {} };
    return new Scope(call, this.nowMs, this.#name);
  }

  get level(): RiskLevel {
    return this.#risk || needsAssessing(this.#name, this.args) ? this.risk.level : this.#name.level;
  }

  get risk(): Risk {
    return (this.#risk ??= needsAssessing(this.#name, this.args)
      ? assess(this.#name, this.args, workspaceOf(this.context.workspace))
      : { level: this.#name.level, commands: [], paths: [] });
  }

  get now(): Date {
    return new Date(this.nowMs);
  }
}

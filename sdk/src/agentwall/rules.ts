import type { RE2JS } from "re2js";
import { classify } from "../core/classify/classify.ts";
import { workspaceOf } from "../core/classify/places.ts";
import { stricter, type RiskLevel } from "../core/classify/verbs.ts";
import type { Json, JsonObject } from "../core/json.ts";

export interface Rule {
  name: string;
  level: RiskLevel;
  tool: RE2JS | undefined;
  args: RE2JS | undefined;
}

/** A call's level and its cause. It goes through the gate as the call's facts. */
export interface Verdict {
  classification: RiskLevel;
  /** The rule that matched, if one did. */
  rule?: string;
  /** Why the classifier raised it above the default. */
  reasons?: string[];
}

export interface Ruleset {
  rules: readonly Rule[];
  floor: RiskLevel;
  asks: readonly RiskLevel[];
}

export type Classifier = (args: JsonObject, context: JsonObject) => Verdict;

/** Classifies the calls of one tool. It sees their real arguments, so masking can't hide a match. */
export function classifierFor(tool: string, { rules, floor, asks }: Ruleset): Classifier {
  const candidates = rules.filter((rule) => rule.tool?.test(tool) ?? true);
  return (args, context) => {
    const rule = candidates.find(
      ({ args: pattern, level }) => !pattern || fits(pattern, args, asks.includes(level)),
    );
    if (rule) return { classification: rule.level, rule: rule.name };
    const { level, reasons } = classify({ tool, args, workspace: workspaceOf(context.workspace) });
    return stricter(level, floor) === floor ? { classification: floor } : { classification: level, reasons };
  };
}

/**
 * JSON escapes a tab or a line break, and has no start or end for a value, so the texts are tried as well. One is
 * enough to ask. To let a call through, all must fit, or a model could add a harmless field to a harmful call.
 */
function fits(pattern: RE2JS, args: JsonObject, asks: boolean): boolean {
  if (pattern.test(JSON.stringify(args))) return true;
  const texts = textsOf(args);
  const test = (text: string): boolean => pattern.test(text);
  return asks ? texts.some(test) : texts.length > 0 && texts.every(test);
}

function textsOf(value: Json): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsOf) : [];
}

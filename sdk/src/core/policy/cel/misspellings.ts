import type { ASTNode } from "@marcbachmann/cel-js";
import { ACCESSES } from "../../classify/places.ts";
import { RISK_LEVELS } from "../../classify/verbs.ts";
import type { JsonObject } from "../../json.ts";
import { formatPath, type Path } from "../paths.ts";
import { isAbbreviation, isNearly } from "../resemblance.ts";
import { schemaAt } from "../schema-fields.ts";
import { riskLoopsOf } from "./check.ts";
import { celEnvironments } from "./environment.ts";
import { descendantsOf, literalOf, pathOf, readsOf } from "./reads.ts";

// Most typos in a condition make it fail closed. These make a comparison false, and its negation true.

const RISK_VALUES = new Map<unknown, readonly string[]>([
  ["level", RISK_LEVELS],
  ["access", ACCESSES],
]);

/** The names that a condition tests `capability` for, or with `negated` those that it excepts. */
export function capabilitiesIn(condition: string, negated: boolean): string[] {
  if (!condition.includes("capability")) return [];
  return equalitiesIn(parse(condition)).flatMap(({ path, values, isNegated }) =>
    path[0] === "capability" && isNegated === negated ? values : [],
  );
}

/** What is wrong with the condition's fields and values. Each `fault` ends a sentence about the condition. */
export function* misspellingsIn(
  condition: string,
  input: JsonObject | undefined,
): Generator<{ fault: string; fix: string }> {
  if (!input && !condition.includes("risk")) return;
  const ast = parse(condition);
  const equalities = equalitiesIn(ast);

  const ofRisk = [
    ...equalities.filter(({ path }) => path[0] === "risk"),
    ...riskLoopsOf(ast).flatMap(({ item, body }) =>
      body.flatMap(equalitiesIn).filter(({ path }) => path[0] === item),
    ),
  ];
  for (const { path, values } of ofRisk) {
    const known = RISK_VALUES.get(path[1]);
    const wrong = known && values.find((value) => !known.includes(value));
    if (wrong === undefined) continue;
    yield {
      fault: `compares ${formatPath(path)} with "${wrong}", which it never is`,
      fix: `Write one of ${known?.join(", ")} in the Pawprint.`,
    };
  }

  for (const { path, values } of equalities) {
    const known = schemaAt(input, path).schema?.enum;
    if (!Array.isArray(known)) continue;
    const untested = known.map(String).filter((each) => !values.includes(each));
    for (const value of values.filter((each) => !known.includes(each))) {
      const meant = untested.find((each) => isNearly(value, each) || isAbbreviation(value, each));
      if (meant === undefined) continue;
      yield {
        fault: `compares ${formatPath(path)} with "${value}", where the input schema has "${meant}"`,
        fix: "Correct the value in the Pawprint, or add it to the schema.",
      };
    }
  }

  for (const { path } of readsOf(ast).filter(({ presenceOnly }) => presenceOnly)) {
    const { missing } = schemaAt(input, path);
    const meant = missing?.known.find((field) => isNearly(missing.step, field));
    if (meant === undefined) continue;
    yield {
      fault: `tests for ${formatPath(path)}, where the input schema has "${meant}"`,
      fix: "Correct the field in the Pawprint, or add it to the schema.",
    };
  }
}

function parse(condition: string): ASTNode {
  return celEnvironments().written.parse(condition).ast;
}

/** Each `field == "text"`, `field != "text"` and `field in ["text", …]`. */
function equalitiesIn(ast: ASTNode): { path: Path; values: string[]; isNegated: boolean }[] {
  const nodes = descendantsOf(ast);
  const negated = new Set(nodes.filter(({ op }) => op === "!_").flatMap(descendantsOf));
  return nodes.flatMap((node) => {
    if (node.op !== "==" && node.op !== "!=" && node.op !== "in") return [];
    const isNegated = negated.has(node) !== (node.op === "!=");
    const path = pathOf(node.args[0]) ?? (node.op === "in" ? undefined : pathOf(node.args[1]));
    const literals = node.args.flatMap((side) => (side.op === "list" ? side.args : [side])).map(literalOf);
    return path ? [{ path, isNegated, values: literals.filter((value) => typeof value === "string") }] : [];
  });
}

import { RISK_LEVELS } from "../../classify/verbs.ts";
import type { JsonObject } from "../../json.ts";
import { descendantsOf, readsOf } from "../../policy/cel/reads.ts";
import { isWildcard, matchesName } from "../../policy/names.ts";
import { formatPath, type Path } from "../../policy/paths.ts";
import type { Rulebook } from "../../policy/rulebook.ts";
import { schemaAt } from "../../policy/schema-fields.ts";
import { parseTemplate } from "../../policy/template.ts";
import type { Capability, Written } from "../pawprint.ts";
import { suggestFrom } from "../suggest.ts";
import { astOf, comparisonOf, type Comparison } from "./comparisons.ts";
import { warning, type LintWarning } from "./warning.ts";

/** Fields and values in expressions and templates that the input schema rules out. */
export function* lintFields(book: Rulebook): Generator<LintWarning> {
  const { capabilities, boundaries, limits } = book.pawprint;
  const covered = (names: Written[] | undefined): Capability[] =>
    names?.flatMap(({ text }) =>
      isWildcard(text)
        ? capabilities.filter(({ name }) => matchesName(text, name))
        : (book.declared(text) ?? []),
    ) ?? capabilities;

  for (const entry of boundaries)
    if (entry.when) yield* lintExpression(entry.when, covered(entry.capabilities));
  for (const { sum, per, capabilities: names } of limits) {
    for (const expression of sum ? [sum, ...per] : per) yield* lintExpression(expression, covered(names));
  }
  for (const capability of capabilities) {
    if (capability.cost) yield* lintExpression(capability.cost, [capability]);
    for (const template of [capability.title ?? [], capability.link ?? []].flat()) {
      const paths = parseTemplate(template.text).filter((part) => typeof part !== "string");
      yield* lintPaths(template, paths, capability);
    }
  }
}

function* lintExpression(expression: Written, capabilities: Capability[]): Generator<LintWarning> {
  const ast = astOf(expression);
  const reads = readsOf(ast);
  const comparisons = descendantsOf(ast).flatMap((node) => comparisonOf(node) ?? []);
  for (const comparison of comparisons.filter(({ path }) => path.join(".") === "risk.level")) {
    yield* lintComparison(expression, comparison, { enum: [...RISK_LEVELS] });
  }

  // A condition over several capabilities may test which of them it has, or whether a field is there.
  const isShared = capabilities.length > 1;
  if (isShared && reads.some(({ path, presenceOnly }) => presenceOnly || path[0] === "capability")) return;
  for (const capability of capabilities) {
    yield* lintPaths(
      expression,
      reads.map(({ path }) => path),
      capability,
    );
    for (const comparison of comparisons) {
      const { schema } = schemaAt(capability.input, comparison.path);
      if (schema) yield* lintComparison(expression, comparison, schema);
    }
  }
}

function* lintPaths(at: Written, paths: Path[], { name, input }: Capability): Generator<LintWarning> {
  for (const path of paths) {
    const { missing } = schemaAt(input, path);
    if (!missing) continue;
    const message = `The input schema of "${name}" has no ${formatPath(path)}.`;
    yield warning("unknown_field", at, message, suggestFrom(missing.step, missing.known));
  }
}

function* lintComparison(
  at: Written,
  { path, operator, value }: Comparison,
  schema: JsonObject,
): Generator<LintWarning> {
  const types = [schema.type ?? []].flat().map((type) => (type === "integer" ? "number" : type));
  const field = formatPath(path);
  if (types.length > 0 && !types.includes(typeof value)) {
    const message = `${field} is of type ${types.join(" or ")}, so it can't be compared with ${JSON.stringify(value)}.`;
    yield warning("type_mismatch", at, message, "Change the value or the schema.");
  } else if (Array.isArray(schema.enum) && /^[=!]=$/.test(operator) && !schema.enum.includes(value)) {
    const suggestion = suggestFrom(String(value), schema.enum.map(String));
    yield warning("unknown_value", at, `${field} is never ${JSON.stringify(value)}.`, suggestion);
  }
}

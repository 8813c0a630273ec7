import type { EvaluationError } from "@marcbachmann/cel-js";
import { isAmount } from "../decimal.ts";
import { formatPath, touchesSecret, valueAt, type Path } from "../paths.ts";
import { VARIABLES, type Scope } from "../scope.ts";
import { checkExpression, type ResultType } from "./check.ts";
import { compileCostCheck } from "./cost.ts";
import { celEnvironments } from "./environment.ts";
import { readsOf } from "./reads.ts";
import { rewrite } from "./rewrite.ts";

export type { ResultType };

/** Why an expression has no value for a call. `why` names fields and never quotes their values. */
export class Unevaluable {
  readonly why: string;

  constructor(why: string) {
    this.why = why;
  }
}

interface Results {
  condition: boolean;
  amount: number;
  key: string;
}

export type Expression<R extends ResultType> = (scope: Scope) => Results[R] | Unevaluable;

/** Each gives undefined for a value that is not of its type. */
const CONVERSIONS: { [R in ResultType]: (value: unknown) => Results[R] | undefined } = {
  condition: (value) => (typeof value === "boolean" ? value : undefined),
  amount(value) {
    const amount = typeof value === "bigint" ? Number(value) : value;
    return isAmount(amount) ? amount : undefined;
  },
  key: (value) => (typeof value === "object" || value === "" ? undefined : String(value)),
};

/** Throws a ValueError for a bad expression. The compiled one never throws. */
export function compileExpression<R extends ResultType>(source: string, result: R): Expression<R> {
  const ast = checkExpression(source, result);
  const evaluate = celEnvironments().rewritten.parse(rewrite(ast));
  const convert = CONVERSIONS[result];
  const paths = readsOf(ast)
    .filter(({ path, presenceOnly }) => !presenceOnly && VARIABLES.some((name) => name === path[0]))
    .map(({ path }) => path);
  const isTooCostly = compileCostCheck(ast, paths);

  return (scope) => {
    const { secrets } = scope;
    const masked = secrets && paths.find((path) => touchesSecret(path, secrets));
    if (masked) return new Unevaluable(`${formatPath(masked)} holds a masked secret`);
    if (isTooCostly?.(scope)) return new Unevaluable("its lists are too long to compare item by item");
    try {
      return convert(evaluate(scope)) ?? new Unevaluable(describeFields(paths, scope));
    } catch (error) {
      return new Unevaluable(describeMissing(error as EvaluationError) ?? describeFields(paths, scope));
    }
  };
}

function describeMissing({ code, node }: EvaluationError): string | undefined {
  return code === "no_such_key" && node ? `${node.input.slice(node.start, node.end)} is missing` : undefined;
}

function describeFields(paths: readonly Path[], scope: Scope): string {
  const supplied = paths.filter(([root]) => root !== "risk" && root !== "now");
  const fields = supplied.map((path) => `${formatPath(path)} is ${describeValue(valueAt(scope, path))}`);
  return [...new Set(fields)].join(" and ") || "it has no usable value";
}

export function describeValue(value: unknown): string {
  if (value === undefined) return "missing";
  if (value === null) return "null";
  if (typeof value === "string") return value === "" ? "empty" : "text";
  if (typeof value === "number") return value < 0 ? "a negative number" : value === 0 ? "zero" : "a number";
  if (typeof value === "boolean") return "a boolean";
  return Array.isArray(value) ? "a list" : "an object";
}

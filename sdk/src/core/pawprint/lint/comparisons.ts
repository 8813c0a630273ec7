import type { ASTNode } from "@marcbachmann/cel-js";
import { celEnvironments } from "../../policy/cel/environment.ts";
import { literalOf, pathOf } from "../../policy/cel/reads.ts";
import { formatPath, type Path } from "../../policy/paths.ts";
import type { Written } from "../pawprint.ts";

/** A field against a literal, with the field on the left. */
export interface Comparison {
  path: Path;
  operator: string;
  value: string | number | boolean;
}

const MIRRORED: Record<string, string | undefined> = {
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
  "==": "==",
  "!=": "!=",
};
const OPPOSITE: Record<string, string | undefined> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  "==": "!=",
  "!=": "==",
};

export function astOf({ text }: Written): ASTNode {
  return celEnvironments().written.parse(text).ast;
}

export function comparisonOf(node: ASTNode): Comparison | undefined {
  const mirrored = MIRRORED[node.op];
  if (!mirrored) return undefined;
  const [left, right] = node.args as [ASTNode, ASTNode];
  const isMirrored = pathOf(left) === undefined;
  const path = pathOf(isMirrored ? right : left);
  const value = literalOf(isMirrored ? left : right);
  return path && value !== undefined ? { path, operator: isMirrored ? mirrored : node.op, value } : undefined;
}

/** The parts of a condition that must all hold. */
export function conjunctsOf(node: ASTNode): ASTNode[] {
  return node.op === "&&" ? node.args.flatMap(conjunctsOf) : [node];
}

/** Whether `narrow` holding means that `wide` holds, as far as comparisons with literals can tell. */
export function implies(narrow: ASTNode[], wide: ASTNode[]): boolean {
  const textOf = (node: ASTNode): string =>
    JSON.stringify(node.toOldStructure(), (_, v) => (typeof v === "bigint" ? Number(v) : v));
  return wide.every((goal) =>
    narrow.some(
      (given) => textOf(given) === textOf(goal) || follows(comparisonOf(given), comparisonOf(goal)),
    ),
  );
}

export function isImpossible(conjuncts: ASTNode[]): boolean {
  if (conjuncts.some((node) => literalOf(node) === false)) return true;
  const comparisons = conjuncts.flatMap((node) => comparisonOf(node) ?? []);
  return comparisons.some((a) =>
    comparisons.some((b) => follows(a, { ...b, operator: OPPOSITE[b.operator] ?? "" })),
  );
}

function follows(given: Comparison | undefined, goal: Comparison | undefined): boolean {
  if (!given || !goal || formatPath(given.path) !== formatPath(goal.path)) return false;
  if (typeof given.value !== typeof goal.value) return false;
  if (given.value === goal.value) {
    const isWider = given.operator === "==" ? goal.operator !== "!=" : goal.operator[0] === given.operator;
    return given.operator === goal.operator || (isWider && goal.operator.endsWith("="));
  }
  // The given value lies on one side of the goal's, and neither may reach across.
  const side = given.value < goal.value ? "<" : ">";
  return (
    (given.operator === "==" || given.operator[0] === side) &&
    (goal.operator === "!=" || goal.operator[0] === side)
  );
}

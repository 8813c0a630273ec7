import type { ASTNode, ParseError } from "@marcbachmann/cel-js";
import { ValueError } from "../../pawprint/errors.ts";
import { didYouMean, nearest, suggestFrom } from "../../pawprint/suggest.ts";
import { compilePattern } from "../pattern.ts";
import { VARIABLES } from "../scope.ts";
import { celEnvironments } from "./environment.ts";
import { descendantsOf, literalOf, pathOf, readsOf } from "./reads.ts";

export type ResultType = "condition" | "amount" | "key";

const RESULTS: Record<ResultType, { types: string[]; expected: string; example: string }> = {
  condition: { types: ["bool"], expected: "true or false", example: "args.amount > 20" },
  amount: { types: ["int", "double"], expected: "a number", example: "args.amount" },
  key: {
    types: ["string", "int", "double", "bool"],
    expected: "text or a number",
    example: "context.user_id",
  },
};

const RISK_ITEMS = new Map([
  ["commands", ["program", "subcommand", "flags", "via", "level"]],
  ["paths", ["path", "access", "inside_project", "temporary", "credentials", "guarded"]],
]);

const HABITS: [RegExp, string][] = [
  [/[“”‘’]/, "Use straight quotes."],
  [/\s(and|or)\s|(^|\s)not\s/i, 'Write "&&" for and, "||" for or, and "!" for not.'],
  [/===|!==|[^=!<>]=[^=]/, 'Compare with "==" or "!=".'],
  [/\\[^\\"'nrt]/, 'For a pattern, use a raw string: r"\\d+".'],
  [/\d,\d{3}|[$€£]\d/, "Write numbers with digits only."],
];

/** Parses and type-checks an expression as it was written. Throws a ValueError. @internal */
export function checkExpression(source: string, result: ResultType): ASTNode {
  const { written } = celEnvironments();
  const { types, expected, example } = RESULTS[result];
  const invalid = (error: Pick<ParseError, "code" | "node" | "summary" | "message" | "range">): ValueError =>
    new ValueError(
      `The expression is not valid: ${error.summary ?? error.message}.`,
      hintFor(error, source) ?? `Write CEL, such as ${example}.`,
      error.range?.start,
    );
  let parsed;
  try {
    parsed = written.parse(source);
  } catch (error) {
    throw invalid(error as ParseError);
  }
  const { ast } = parsed;
  // Before type errors, which would hide the real cause.
  checkRiskFields(ast);
  const { error, type = "dyn" } = parsed.check();
  if (error) throw invalid(error);
  if (type !== "dyn" && !types.includes(type)) {
    const message = `The expression must give ${expected}, but its type is ${type}.`;
    throw new ValueError(message, `Write something like ${example}, with no quotes inside the value.`);
  }

  if (result === "amount" && Number(literalOf(ast)) < 0) {
    throw new ValueError("An amount can't be negative.", "Write a number of zero or more.");
  }
  for (const node of descendantsOf(ast)) {
    const argument = node.op === "rcall" && node.args[0] === "matches" ? node.args[2][0] : undefined;
    const pattern = argument && literalOf(argument);
    if (typeof pattern === "string") compilePattern(pattern, argument?.start);
  }
  return ast;
}

function checkRiskFields(ast: ASTNode): void {
  const check = (field: unknown, owner: string, known: string[], offset: number): void => {
    if (typeof field === "string" && known.includes(field)) return;
    const name = [owner, ...(field === undefined ? [] : [field])].join(".");
    throw new ValueError(`${name} is not a field.`, suggestFrom(String(field ?? ""), known), offset);
  };
  for (const { path, offset } of readsOf(ast))
    if (path[0] === "risk") check(path[1], "risk", ["level", ...RISK_ITEMS.keys()], offset);

  // In `risk.paths.exists(p, …)`, a misspelt field of `p` would otherwise show only when a call has a path.
  for (const { item, fields, body } of riskLoopsOf(ast)) {
    for (const { path, offset } of body.flatMap((part) => readsOf(part)))
      if (path[0] === item && path.length > 1) check(path[1], item, fields, offset);
  }
}

/** The loops over `risk.commands` and `risk.paths`, each with its variable and the fields that this has. @internal */
export function riskLoopsOf(ast: ASTNode): { item: string; fields: string[]; body: ASTNode[] }[] {
  return descendantsOf(ast).flatMap((node) => {
    if (node.op !== "rcall") return [];
    const [, list, [item, ...body]] = node.args;
    const [root, name, ...deeper] = pathOf(list) ?? [];
    const fields = root === "risk" && deeper.length === 0 ? RISK_ITEMS.get(String(name)) : undefined;
    return fields && item?.op === "id" ? [{ item: item.args, fields, body }] : [];
  });
}

function hintFor(error: Pick<ParseError, "code" | "node">, source: string): string | undefined {
  const { op, args } = error.node ?? {};
  if (error.code === "unknown_variable" && typeof args === "string") {
    const variable = nearest(args, VARIABLES);
    return variable ? didYouMean(variable) : `Write args.${args} for an argument, or "${args}" for text.`;
  }
  if ((op === "call" || op === "rcall") && Array.isArray(args)) {
    const functions = new Set(
      celEnvironments()
        .written.getDefinitions()
        .functions.map(({ name }) => name),
    );
    const name = String(args[0]);
    return functions.has(name) ? `Check what ${name}() is given.` : suggestFrom(name, [...functions].sort());
  }
  return HABITS.find(([habit]) => habit.test(source))?.[1];
}

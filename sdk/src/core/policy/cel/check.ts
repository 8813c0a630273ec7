import type { ASTNode, ParseError } from "@marcbachmann/cel-js";
import { ValueError } from "../../pawprint/errors.ts";
import { didYouMean, nearest, suggestFrom } from "../../pawprint/suggest.ts";
import { compilePattern } from "../pattern.ts";
import { VARIABLES } from "../scope.ts";
import { celEnvironments } from "./environment.ts";
import { descendantsOf, literalOf, readsOf } from "./reads.ts";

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
  const { error, type = "dyn" } = written.check(source);
  // Before type errors, which would hide the real cause.
  if (error?.name !== "ParseError") checkRiskFields(written.parse(source).ast);
  if (error) {
    const message = `The expression is not valid: ${error.summary ?? error.message}.`;
    throw new ValueError(
      message,
      hintFor(error, source) ?? `Write CEL, such as ${example}.`,
      error.range?.start,
    );
  }
  if (type !== "dyn" && !types.includes(type)) {
    const message = `The expression must give ${expected}, but its type is ${type}.`;
    throw new ValueError(message, `Write something like ${example}, with no quotes inside the value.`);
  }

  const { ast } = written.parse(source);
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
  for (const { path, offset } of readsOf(ast)) {
    const [root, field] = path;
    if (root !== "risk" || field === "level") continue;
    const fault = field === "commands" || field === "paths" ? "is not implemented" : "is not a field";
    throw new ValueError(`${path.slice(0, 2).join(".")} ${fault}.`, "Use risk.level.", offset);
  }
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

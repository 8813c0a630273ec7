import type { ASTNode } from "@marcbachmann/cel-js";
import { STAND_INS } from "./environment.ts";

/**
 * Prints an expression again with stand-ins where the library can't be overridden: decimal arithmetic,
 * equality that refuses mixed types, and patterns that run in linear time.
 */
export function rewrite(node: ASTNode): string {
  switch (node.op) {
    case "value":
      return node.input.slice(node.start, node.end);
    case "id":
      return node.args;
    case ".":
    case ".?":
      return `${operand(node.args[0])}${node.op}${node.args[1]}`;
    case "[]":
    case "[?]":
      return `${operand(node.args[0])}${node.op.slice(0, -1)}${rewrite(node.args[1])}]`;
    case "list":
      return `[${rewriteAll(node.args)}]`;
    case "map":
      return `{${node.args.map(([key, value]) => `${operand(key)}: ${operand(value)}`).join(", ")}}`;
    case "!_":
    case "-_":
      return `${node.op[0]}${operand(node.args)}`;
    case "?:":
      return `${operand(node.args[0])} ? ${operand(node.args[1])} : ${operand(node.args[2])}`;
    case "call": {
      const call = `${node.args[0]}(${rewriteAll(node.args[1])})`;
      return node.args[0] === "double" ? `_finite(${call})` : call;
    }
    case "rcall": {
      const [name, receiver, rest] = node.args;
      if (name === "matches") return `_matches(${rewriteAll([receiver, ...rest])})`;
      return `${operand(receiver)}.${name}(${rewriteAll(rest)})`;
    }
    default:
      return rewriteBinary(node.op, node.args);
  }
}

function rewriteBinary(operator: string, sides: [ASTNode, ASTNode]): string {
  if (operator === "!=") return `!(${rewriteBinary("==", sides)})`;
  const standIn = STAND_INS[operator];
  const testsForNull = sides.some((side) => side.op === "value" && side.args === null);
  if (!standIn || testsForNull) return `${operand(sides[0])} ${operator} ${operand(sides[1])}`;

  // `capability == "delete_customer"` must hold for `deleteCustomer` too.
  const comparesNames =
    (operator === "==" || operator === "in") &&
    sides.some(({ op, args }) => op === "id" && args === "capability");
  if (comparesNames) return `${standIn}(${sides.map((side) => `_names(${rewrite(side)})`).join(", ")})`;
  return `${standIn}(${rewriteAll(sides)})`;
}

function operand(node: ASTNode): string {
  const bindsTightly = ["id", ".", "[]", "call", "rcall"].includes(node.op);
  return bindsTightly ? rewrite(node) : `(${rewrite(node)})`;
}

function rewriteAll(nodes: ASTNode[]): string {
  return nodes.map(rewrite).join(", ");
}

import type { ASTNode } from "@marcbachmann/cel-js";
import { valueAt, type Path } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { childrenOf, descendantsOf, pathOf } from "./reads.ts";

/** About a tenth of a second. A model chooses how long its lists are, and a loop within a loop multiplies them. */
const MOST_STEPS = 1_000_000;

const MACROS = ["all", "exists", "exists_one", "filter", "map"];

/** What a node goes through item by item, and what it evaluates for each item. */
function loopOf(node: ASTNode): { list: ASTNode; body: ASTNode[] } | undefined {
  if (node.op === "in") return { list: node.args[1], body: [] };
  if (node.op === "call" && node.args[0] === "sum" && node.args[1][0])
    return { list: node.args[1][0], body: [] };
  if (node.op !== "rcall") return undefined;
  const [name, list, body] = node.args;
  return name === "sum" || MACROS.includes(name) ? { list, body } : undefined;
}

/** The most items in any list or object within a value. */
function widest(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const items = Object.values(value);
  return items.reduce((most: number, item) => Math.max(most, widest(item)), items.length);
}

/** A test of whether a call's lists are too long for this expression. Undefined where no loop is within another. */
export function compileCostCheck(
  ast: ASTNode,
  reads: readonly Path[],
): ((scope: Scope) => boolean) | undefined {
  const nests = (node: ASTNode): boolean => loopOf(node)?.body.flatMap(descendantsOf).some(loopOf) ?? false;
  if (!descendantsOf(ast).some(nests)) return undefined;

  return (scope) => {
    // `risk` is worked out on demand, so it is no own field.
    const read = (path: Path): unknown => valueAt(path[0] === "risk" ? { risk: scope.risk } : scope, path);
    const unknownLength = Math.max(1, ...reads.map((path) => widest(read(path))));
    const lengthOf = (list: ASTNode): number => {
      if (list.op === "list") return list.args.length;
      const path = pathOf(list);
      const value = path && read(path);
      return Array.isArray(value) ? value.length : unknownLength;
    };
    const steps = (node: ASTNode): number => {
      const loop = loopOf(node);
      const once = childrenOf(node).filter((child) => !loop?.body.includes(child));
      const total = (nodes: ASTNode[]): number => nodes.reduce((sum, child) => sum + steps(child), 0);
      return total(once) + (loop ? lengthOf(loop.list) * Math.max(1, total(loop.body)) : 0);
    };
    return steps(ast) > MOST_STEPS;
  };
}

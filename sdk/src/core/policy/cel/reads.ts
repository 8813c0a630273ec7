import type { ASTNode } from "@marcbachmann/cel-js";
import type { Path } from "../paths.ts";

/** A field that an expression names. */
export interface Read {
  path: Path;
  offset: number;
  /** True under `has()` and for `size(args)`, which don't look at a value. */
  presenceOnly: boolean;
}

export function childrenOf(node: ASTNode): ASTNode[] {
  if (node.op === "value" || node.op === "id") return [];
  const parts: unknown[] = [node.args].flat(2);
  return parts.filter((part): part is ASTNode => typeof part === "object");
}

export function descendantsOf(node: ASTNode): ASTNode[] {
  const all: ASTNode[] = [];
  const add = (each: ASTNode): void => {
    all.push(each);
    childrenOf(each).forEach(add);
  };
  add(node);
  return all;
}

/** The path of `args.items[0]["id"]`; undefined when the node is anything but fixed steps from a variable. */
export function pathOf(node: ASTNode): Path | undefined {
  if (node.op === "id") return [node.args];
  if (node.op !== "." && node.op !== "[]") return undefined;
  const base = pathOf(node.args[0]);
  const step = node.op === "." ? node.args[1] : literalOf(node.args[1]);
  return base && (typeof step === "string" || typeof step === "number") ? [...base, step] : undefined;
}

export function literalOf(node: ASTNode): string | number | boolean | undefined {
  if (node.op === "-_") {
    const value = literalOf(node.args);
    return typeof value === "number" ? -value : undefined;
  }
  if (node.op !== "value" || typeof node.args === "object") return undefined;
  return typeof node.args === "bigint" ? Number(node.args) : node.args;
}

export function readsOf(node: ASTNode, presenceOnly = false): Read[] {
  const path = pathOf(node);
  if (path) return [{ path, offset: node.start, presenceOnly }];
  if (node.op === "in" && pathOf(node.args[1])?.join() === "args") {
    const key = literalOf(node.args[0]);
    if (typeof key === "string") return [{ path: ["args", key], offset: node.start, presenceOnly: true }];
  }
  const called = node.op === "call" ? node.args[0] : undefined;
  return childrenOf(node).flatMap((child) =>
    readsOf(child, called === "has" || (called === "size" && pathOf(child)?.join() === "args")),
  );
}

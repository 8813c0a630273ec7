import { setField, type JsonObject } from "../json.ts";
import { pastingHint, problemAt, ValueError, type Position, type Problem } from "./errors.ts";
import type { Written } from "./pawprint.ts";
import { suggestFrom } from "./suggest.ts";
import type { TreeNode } from "./tree.ts";

/** What reading a file turns up besides its values. */
export interface Notes {
  problems: Problem[];
  inert: Written[];
}

/** One kind of value: how the parser reads it, and how the JSON Schema for editors describes it. */
export interface Shape<T> {
  schema: JsonObject;
  /** Throws a ValueError when the node is not of this shape. `label` is the key that holds it. */
  read(node: TreeNode, label: string, notes: Notes): T;
}

export type ValueOf<S> = S extends Shape<infer T> ? T : never;

type Fields = Record<string, Shape<unknown>>;
type RecordOf<F extends Fields, R extends keyof F> = { at: Position } & { [K in R]: ValueOf<F[K]> } & {
  [K in Exclude<keyof F, R>]?: ValueOf<F[K]>;
};

export function isEmpty(node: TreeNode): boolean {
  return node.kind === "scalar" && node.value === null;
}

export function positionOf({ line, column }: Position): Position {
  return { line, column };
}

export function mismatch(node: TreeNode, label: string, expected: string, suggestion?: string): ValueError {
  const found =
    node.kind !== "scalar" ? `a ${node.kind}` : node.text ? `"${node.text.slice(0, 60)}"` : "empty";
  return new ValueError(`"${label}" must be ${expected}, but it is ${found}.`, suggestion);
}

/** Reads a node, or notes its problem, so that one pass finds all of a file's problems. */
export function tryRead<T>(shape: Shape<T>, node: TreeNode, label: string, notes: Notes): T | undefined {
  try {
    return shape.read(node, label, notes);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    notes.problems.push(problemAt(locate(node, error.at) ?? node, error.message, error.suggestion));
    return undefined;
  }
}

function locate(node: TreeNode, at: number | string | undefined): Position | undefined {
  if (at === undefined) return undefined;
  if (node.kind === "scalar") {
    if (typeof at !== "number" || node.style === "block" || node.lineCount > 1) return undefined;
    return { line: node.line, column: node.column + at + (node.style === "quoted" ? 1 : 0) };
  }
  const own = node.kind === "map" ? node.fields.get(String(at))?.key : undefined;
  const children = node.kind === "map" ? [...node.fields.values()].map(({ value }) => value) : node.items;
  return children.reduce((found, child) => found ?? locate(child, at), own);
}

export function described<T>(description: string, shape: Shape<T>): Shape<T> {
  return { ...shape, schema: { description, ...shape.schema } };
}

/** A setting that loads, and that lint reports as having no effect. */
export function inert<T>(shape: Shape<T>): Shape<T> {
  return {
    schema: { description: "Accepted, but has no effect.", ...shape.schema },
    read(node, label, notes) {
      notes.inert.push({ text: label, ...positionOf(node) });
      return shape.read(node, label, notes);
    },
  };
}

/** A list, which may be empty or be written as its only item. */
export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return {
    schema: { anyOf: [{ type: ["array", "null"], items: item.schema }, item.schema] },
    read: (node, label, notes) =>
      (node.kind === "list" ? node.items : [node]).flatMap((each) => {
        const value = isEmpty(each) ? undefined : tryRead(item, each, label, notes);
        return value === undefined ? [] : [value];
      }),
  };
}

/** A map with known keys. Keys that match `ignored` may hold anything, and are dropped. */
export function record<F extends Fields, R extends keyof F & string = never>(
  fields: F,
  { required = [], ignored }: { required?: R[]; ignored?: RegExp } = {},
): Shape<RecordOf<F, R>> {
  const keys = Object.keys(fields);
  return {
    schema: {
      type: required.length > 0 ? "object" : ["object", "null"],
      properties: Object.fromEntries(Object.entries(fields).map(([key, { schema }]) => [key, schema])),
      ...(required.length > 0 && { required }),
      ...(ignored && { patternProperties: { [ignored.source]: true } }),
      additionalProperties: false,
    },
    read(node, label, notes) {
      if (node.kind !== "map" && !isEmpty(node)) {
        throw mismatch(node, label, "a map", `Its keys are: ${keys.join(", ")}.`);
      }
      const written = node.kind === "map" ? node.fields : new Map<string, never>();
      const values: Record<string, unknown> = { at: positionOf(node) };
      for (const [name, { key, value }] of written) {
        const shape = Object.hasOwn(fields, name) ? fields[name] : undefined;
        if (shape) setField(values, name, tryRead(shape, value, name, notes));
        else if (!ignored?.test(name)) {
          notes.problems.push(
            problemAt(
              key,
              `Unknown key "${name}" in "${label}".`,
              pastingHint(name) ?? suggestFrom(name, keys),
            ),
          );
        }
      }
      for (const name of required.filter((each) => !written.has(each))) {
        notes.problems.push(problemAt(node, `This item of "${label}" has no "${name}".`, `Add "${name}".`));
      }
      return values as RecordOf<F, R>;
    },
  };
}

/** A map, or a lone value that stands for one. */
export function shorthand<S, T>(short: Shape<S>, full: Shape<T>, expand: (value: S) => NoInfer<T>): Shape<T> {
  return {
    schema: { anyOf: [short.schema, full.schema] },
    read: (node, label, notes) =>
      node.kind === "map" ? full.read(node, label, notes) : expand(short.read(node, label, notes)),
  };
}

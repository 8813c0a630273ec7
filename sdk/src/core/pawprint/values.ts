import { setField, type Json, type JsonObject } from "../json.ts";
import { compileExpression, type ResultType } from "../policy/cel/expression.ts";
import { compileInputSchema } from "../policy/input-schema.ts";
import { isWildcard, nameKey } from "../policy/names.ts";
import { parseLink, parseTemplate } from "../policy/template.ts";
import { parseDuration } from "./duration.ts";
import { ValueError } from "./errors.ts";
import type { Written } from "./pawprint.ts";
import { isEmpty, listOf, mismatch, positionOf, type Shape } from "./shape.ts";
import { suggestFrom } from "./suggest.ts";
import type { TreeNode } from "./tree.ts";

function textOf(node: TreeNode, label: string, expected = "text"): string {
  if (node.kind === "scalar" && /[^\P{Cc}\t\n\r]/u.test(node.text)) {
    throw new ValueError(`"${label}" holds a control character.`, "Remove it.");
  }
  if (node.kind === "scalar" && !isEmpty(node) && node.text.trim()) return node.text.trim();
  const hint = node.kind === "scalar" ? "Give it a value, or remove it." : "If it is text, put it in quotes.";
  throw mismatch(node, label, expected, hint);
}

export function text(): Shape<string> {
  return { schema: { type: ["string", "number"] }, read: (node, label) => textOf(node, label) };
}

/** Text for people to read, which may be left empty. */
export function prose(): Shape<string | undefined> {
  return {
    schema: { type: ["string", "number", "null"] },
    read: (node, label) =>
      isEmpty(node) || (node.kind === "scalar" && !node.text.trim()) ? undefined : textOf(node, label),
  };
}

/** Text that keeps its place, and that `check` may refuse. */
function written(
  schema: JsonObject,
  check: (value: string, node: TreeNode) => unknown,
  expected?: string,
): Shape<Written> {
  return {
    schema,
    read(node, label) {
      const value = textOf(node, label, expected);
      check(value, node);
      return { text: value, ...positionOf(node) };
    },
  };
}

/** A name or a phrase. */
export function name({ wildcards }: { wildcards: boolean }): Shape<Written> {
  return written({ type: ["string", "number"] }, (value, node) => {
    if (node.kind === "scalar" && looksLikeSeveral(value, node.lineCount)) {
      const suggestion = 'Start each item with "- " at the same indentation, or put it on one line.';
      throw new ValueError(`"${value}" runs over several lines, and would be read as one.`, suggestion);
    }
    if (isWildcard(value) && !wildcards) {
      throw new ValueError(`"${value}" can't hold a wildcard here.`, "Write it out in full.");
    }
    if (!isWildcard(value) && !nameKey(value)) {
      throw new ValueError(`"${value}" has no letters or digits.`, "Write a name.");
    }
  });
}

/** A long phrase may be wrapped, but a word to a line, or a dash in between, is a list gone wrong. */
function looksLikeSeveral(value: string, lineCount: number): boolean {
  return lineCount > 1 && (/\n| -/.test(value) || value.split(" ").length <= lineCount);
}

/** A list in which `a, b` without brackets is refused, because it would be one name that nothing has. */
export function namesOf<T>(item: Shape<T>, { atLeastOne = false } = {}): Shape<T[]> {
  const list = listOf(item);
  return {
    schema: list.schema,
    read(node, label, notes) {
      if (node.kind === "scalar" && /[,;，、]/.test(node.text)) {
        throw new ValueError(
          `"${node.text}" could be one item or several.`,
          "Write a list: [first, second].",
        );
      }
      if (atLeastOne && (node.kind === "list" ? node.items : [node]).every(isEmpty)) {
        throw new ValueError(`"${label}" names nothing.`, 'Give it a name, or "*" for every capability.');
      }
      return list.read(node, label, notes);
    },
  };
}

export function expression(result: ResultType): Shape<Written> {
  const type = result === "condition" ? ["string", "boolean"] : ["string", "number"];
  return written(
    { type },
    (value) => compileExpression(value, result),
    result === "amount" ? "a number or an expression" : "an expression",
  );
}

export function template(kind: "title" | "link"): Shape<Written> {
  return written({ type: "string" }, kind === "link" ? parseLink : parseTemplate);
}

export function number({ minimum = 0, integer = false } = {}): Shape<number> {
  const expected = `${integer ? "a whole number" : "a number"} of ${minimum} or more`;
  return {
    schema: { type: integer ? "integer" : "number", minimum },
    read(node, label) {
      const value = node.kind !== "scalar" ? NaN : /^\d+(\.\d+)?$/.test(node.text) ? +node.text : node.value;
      const isNumber = typeof value === "number" && (integer ? Number.isInteger : Number.isFinite)(value);
      if (isNumber && value >= minimum) return value;
      throw mismatch(node, label, expected, "Write digits only, with no unit or thousands separator.");
    },
  };
}

/** Files written for Python use YAML 1.1, where yes and no are booleans. */
export function parseFlag(text: string): boolean | undefined {
  if (/^(true|yes|on)$/i.test(text)) return true;
  return /^(false|no|off)$/i.test(text) ? false : undefined;
}

export function flag(): Shape<boolean> {
  return {
    schema: { type: "boolean" },
    read(node, label) {
      const value = node.kind === "scalar" ? parseFlag(node.text) : undefined;
      if (value !== undefined) return value;
      throw mismatch(node, label, "true or false");
    },
  };
}

/** One of a few words. `synonyms` holds the other dialect's spellings. */
export function choice<const T extends string>(options: T[], synonyms: Record<string, T> = {}): Shape<T> {
  const spellings = [...options.map((option) => [option, option] as const), ...Object.entries(synonyms)];
  return {
    schema: { enum: spellings.map(([spelling]) => spelling) },
    read(node, label) {
      const expected = `one of ${options.join(", ")}`;
      const value = textOf(node, label, expected);
      const match = spellings.find(([spelling]) => nameKey(spelling) === nameKey(value));
      if (match) return match[1];
      throw mismatch(node, label, expected, suggestFrom(value, options));
    },
  };
}

/** A length of time, in milliseconds. */
export function duration(): Shape<number> {
  return {
    schema: { type: "string", examples: ["15m", "24h", "3d"] },
    read(node, label) {
      const ms = node.kind === "scalar" ? parseDuration(node.text) : undefined;
      if (ms !== undefined) return ms;
      throw mismatch(
        node,
        label,
        "a length of time",
        "Write a number and a unit, such as 30s, 15m, 24h or 3d.",
      );
    },
  };
}

export function anyJson(): Shape<Json> {
  return { schema: {}, read: toJson };
}

export function jsonSchema({ enforced }: { enforced: boolean }): Shape<JsonObject> {
  return {
    schema: { type: "object" },
    read(node, label) {
      if (node.kind !== "map") throw mismatch(node, label, "a JSON Schema", "Start it with type: object.");
      const schema = toJson(node) as JsonObject;
      if (enforced) compileInputSchema(schema);
      return schema;
    },
  };
}

function toJson(node: TreeNode): Json {
  if (node.kind === "scalar") return node.value;
  if (node.kind === "list") return node.items.map(toJson);
  const object: JsonObject = {};
  for (const [key, { value }] of node.fields) setField(object, key, toJson(value));
  return object;
}

export function located<T>(shape: Shape<T>): Shape<{ value: T; line: number }> {
  return {
    schema: shape.schema,
    read: (node, label, notes) => ({ value: shape.read(node, label, notes), line: node.line }),
  };
}

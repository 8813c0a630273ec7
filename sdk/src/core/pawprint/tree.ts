import { isAlias, isMap, isScalar, isSeq, LineCounter, parseAllDocuments } from "yaml";
import type { ParsedNode, Scalar, YAMLError, YAMLMap } from "yaml";
import { PawprintError, pastingHint, problemAt, type Position } from "./errors.ts";

export interface ScalarNode extends Position {
  kind: "scalar";
  value: string | number | boolean | null;
  /** The value as text, so that the name `007` keeps its zeros. */
  text: string;
  style: "plain" | "quoted" | "block";
  /** How many lines of the file hold its text. */
  lineCount: number;
  /** Where it starts and ends in the file's `plainText`. */
  range: [number, number];
}

export interface ListNode extends Position {
  kind: "list";
  items: TreeNode[];
}

export interface MapNode extends Position {
  kind: "map";
  fields: Map<string, { key: Position; value: TreeNode }>;
}

/** A YAML value with its place in the text, and with aliases and merge keys resolved. */
export type TreeNode = ScalarNode | ListNode | MapNode;

const MAX_BYTES = 1024 * 1024;
/** What aliases may expand to: one for each value, plus the characters of its text. */
const MAX_WEIGHT = 2 * MAX_BYTES;
/** The YAML library takes about a kilobyte for each. A megabyte of rules has half as many. */
const MAX_MARKS = 250_000;
const MAX_DEPTH = 100;
const START: Position = { line: 1, column: 1 };
const QUOTE_IT = "Put the whole value in quotes.";

/** Without a byte order mark, and with one kind of line end. */
export function plainText(source: string): string {
  return source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** `subject` and `minimum` word the errors for a file of another kind. */
export function readTree(source: string, subject = "Pawprint", minimum = "an id"): TreeNode {
  if (source.length > MAX_BYTES || new TextEncoder().encode(source).length > MAX_BYTES) {
    refuse(START, `The ${subject} is over 1 MB.`, "Use wildcards and lists of names to shorten it.");
  }
  if (source.length - source.replace(/[[{,:\n]/g, "").length > MAX_MARKS)
    refuse(START, `The ${subject} has too many values.`, "Use wildcards to shorten it.");
  if (source.includes("\0")) refuse(START, "The file is not UTF-8 text.", "Save it as UTF-8.");

  const text = plainText(source);
  // Inside brackets, YAML would take a marker for part of the name that follows it.
  const marker = text.search(/^(<{7}|={7}|>{7})( |$)/m);
  if (marker >= 0) {
    const position = { line: text.slice(0, marker).split("\n").length, column: 1 };
    refuse(position, "Two changes clash here.", "Keep the right lines, and remove the merge's markers.");
  }
  const lineCounter = new LineCounter();
  const builder = new TreeBuilder(text, lineCounter);
  // The library's own search for repeated keys takes quadratic time.
  const options = { lineCounter, schema: "core", merge: false, uniqueKeys: false, prettyErrors: false };
  const documents = parseAllDocuments(text, options);

  // Later syntax errors mostly follow from the first.
  const error = documents.flatMap((document) => document.errors)[0];
  if (error) {
    const position = builder.positionOf(error.pos[0]);
    if (error.code === "RESOURCE_EXHAUSTION") refuseDepth(position);
    const line = text.split("\n", position.line).at(-1) ?? "";
    refuse(position, `This is not valid YAML or JSON: ${error.message}.`, syntaxHint(error, line));
  }

  const [first, second] = documents.flatMap(({ contents }) =>
    contents === null || (isScalar(contents) && contents.value === null) ? [] : [contents],
  );
  if (!first) refuse(START, `The ${subject} is empty.`, `It needs at least ${minimum}.`);
  if (second) {
    const position = builder.positionOf(second.range[0]);
    refuse(position, "A second document starts here.", `Keep one ${subject} to a file, or remove the "---".`);
  }
  return builder.build(first, 0);
}

function syntaxHint(error: YAMLError, line: string): string {
  if (error.code === "TAB_AS_INDENT") return "Indent with spaces.";
  const pasted = pastingHint(line);
  if (pasted) return pasted;
  if (/[:[,-]\s*\*/.test(line)) return 'A name that starts with * needs quotes: "*".';
  if (/\b(when|sum|per|cost|title|link):/.test(line)) return QUOTE_IT;
  return "Check the indentation, quotes and brackets here and on the line above.";
}

function refuse(position: Position, message: string, suggestion: string): never {
  throw new PawprintError([problemAt(position, message, suggestion)]);
}

function refuseDepth(position: Position): never {
  refuse(position, `This is nested over ${MAX_DEPTH} levels deep.`, "Flatten it.");
}

class TreeBuilder {
  readonly #text: string;
  readonly #lines: LineCounter;
  readonly #anchors = new Map<string, { node: TreeNode; weight: number }>();
  #weight = 0;

  constructor(text: string, lines: LineCounter) {
    this.#text = text;
    this.#lines = lines;
  }

  positionOf(offset: number): Position {
    const { line, col } = this.#lines.linePos(offset);
    return { line, column: col };
  }

  build(node: ParsedNode, depth: number): TreeNode {
    const position = this.positionOf(node.range[0]);
    if (depth > MAX_DEPTH) refuseDepth(position);
    if (isAlias(node)) return this.#resolve(node.source, position);
    // YAML would take the "!" of `when: ! args.ok` for a tag, and drop it.
    if (node.tag !== undefined && !/^tag:yaml.org,2002:(str|int|float|bool|null|seq|map)$/.test(node.tag)) {
      refuse(position, `YAML reads a leading "!" as a tag (${node.tag}).`, QUOTE_IT);
    }

    const weightBefore = this.#weight++;
    if (node.anchor) this.#anchors.delete(node.anchor);
    const built: TreeNode = isMap(node)
      ? this.#map(node, position, depth)
      : isSeq(node)
        ? { kind: "list", ...position, items: node.items.map((item) => this.build(item, depth + 1)) }
        : this.#scalar(node, position);
    if (node.anchor) this.#anchors.set(node.anchor, { node: built, weight: this.#weight - weightBefore });
    return built;
  }

  #resolve(name: string, position: Position): TreeNode {
    const anchor = this.#anchors.get(name);
    if (!anchor) {
      const suggestion = `If it is a wildcard, put it in quotes: "*${name}".`;
      refuse(position, `*${name} is an alias, and no anchor &${name} ends before it.`, suggestion);
    }
    this.#weight += anchor.weight;
    if (this.#weight > MAX_WEIGHT) {
      refuse(position, "Aliases expand this file to over 2 MB.", "Use fewer aliases inside anchors.");
    }
    return anchor.node;
  }

  #scalar(node: Scalar.Parsed, position: Position): ScalarNode {
    const text = node.source;
    if (text.includes("\uFFFD")) refuse(position, "This text is not valid UTF-8.", "Save the file as UTF-8.");
    this.#weight += text.length;
    const lines = this.#text.slice(node.range[0], node.range[1]).trim().split("\n");
    const isBlock = node.type?.startsWith("BLOCK");
    return {
      kind: "scalar",
      ...position,
      value: node.value as ScalarNode["value"],
      text,
      style: node.type === "PLAIN" ? "plain" : isBlock ? "block" : "quoted",
      range: [node.range[0], node.range[1]],
      lineCount: lines.length - (isBlock ? 1 : 0),
    };
  }

  #map(node: YAMLMap.Parsed, position: Position, depth: number): MapNode {
    const fields: MapNode["fields"] = new Map();
    for (const pair of node.items) {
      const key = this.build(pair.key, depth + 1);
      if (key.kind !== "scalar") refuse(key, "A key must be text.", QUOTE_IT);
      const earlier = fields.get(key.text);
      if (earlier) {
        const suggestion = `Merge it with the one on line ${earlier.key.line}.`;
        refuse(key, `The key "${key.text}" is repeated.`, suggestion);
      }
      const value = pair.value ? this.build(pair.value, depth + 1) : { ...key, value: null, text: "" };
      fields.set(key.text, { key, value });
    }

    const merged = fields.get("<<")?.value;
    fields.delete("<<");
    for (const base of merged?.kind === "list" ? merged.items : merged ? [merged] : []) {
      if (base.kind !== "map") refuse(base, '"<<" can only merge a map.', "Point it at a map's anchor.");
      for (const [name, field] of base.fields) if (!fields.has(name)) fields.set(name, field);
    }
    return { kind: "map", ...position, fields };
  }
}

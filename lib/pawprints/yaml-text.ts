import { CST, isCollection, isMap, isPair, isScalar, isSeq, Lexer, LineCounter } from "yaml";
import {
  parseAllDocuments,
  stringify,
  type Document,
  type Pair,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import type { Position } from "@/sdk/src/core/pawprint/errors.ts";
import { newlineOf } from "./newline.ts";

export type Field = Pair<ParsedNode, ParsedNode | null>;
export type Value = string | number | Value[] | { [key: string]: Value | undefined };
type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;
type Part = ParsedNode | Field;

export function fieldOf(map: YAMLMap.Parsed, key: string): Field | undefined {
  return map.items.find((field) => isScalar(field.key) && field.key.source === key);
}

export function isBlank(node: ParsedNode | null): boolean {
  return node === null || (isScalar(node) && node.value === null);
}

/** YAML or JSON text. Each method returns the text with one change, and every other byte as it was. */
export class YamlText {
  readonly document: Document.Parsed | undefined;
  readonly root: ParsedNode | undefined;
  readonly #source: string;
  /** As long as the source, with what the parser would trip on evened out. */
  readonly #text: string;
  readonly #start: number;
  readonly #lines = new LineCounter();
  readonly #newline: string;
  readonly #isJson: boolean;

  constructor(source: string) {
    this.#start = source.startsWith("\uFEFF") ? 1 : 0;
    this.#source = source;
    this.#text = source.slice(this.#start).replace(/\r(?!\n)/g, "\n");
    this.#newline = newlineOf(source);
    this.#isJson = /^\s*\{\s*"/.test(this.#text);
    const options = { lineCounter: this.#lines, schema: "core", merge: false, uniqueKeys: false };
    const documents = parseAllDocuments(this.#text, options);
    this.document = documents.find(({ contents }) => !isBlank(contents));
    this.root = this.document?.contents ?? undefined;
  }

  startsAt(node: ParsedNode, { line, column }: Position): boolean {
    const found = this.#lines.linePos(node.range[0]);
    return found.line === line && found.col === column;
  }

  lineOf(node: ParsedNode): number {
    return this.#lines.linePos(node.range[0]).line;
  }

  /** Comments inside the node are kept, above it. */
  replace(node: ParsedNode, value: Value): string {
    const [from, to] = [node.range[0], this.#end(node)];
    const above = this.#commentLines(from, to, this.#indent(from));
    const line = this.#lineStart(from);
    return this.#splice([line, line, above], [from, to, this.#render(value)]);
  }

  /** Adds to a field's list, which may be empty or be written as its only item. */
  addToList(map: YAMLMap.Parsed, field: Field, value: Value): string {
    const list = field.value;
    if (isSeq(list)) {
      if (list.flow) return this.#appendInFlow(list, this.#render(value));
      return this.#addLines(list, this.#indent(list.range[0]), [`- ${this.#render(value)}`]);
    }
    if (!list || isBlank(list)) return this.fill(map, field, [value]);
    const [from, to] = [list.range[0], this.#end(list)];
    if (!isMap(list) || list.flow) {
      const written = this.#text.slice(from, to);
      const only = isScalar(list) && /[[\]{},\n]/.test(written) ? this.#render(list.source) : written;
      return this.#splice([from, to, `[${only}, ${this.#render(value)}]`]);
    }
    const end = this.#lineEnd(to);
    const indented = this.#text.slice(from, end).replace(/\r?\n/g, "\n  ");
    return this.#splice([from, end, `- ${indented}\n${this.#indent(from)}- ${this.#render(value)}`]);
  }

  /** Gives a value to a field that has none. */
  fill(map: YAMLMap.Parsed, field: Field, value: Value): string {
    const isWritten = field.value && field.value.range[1] > field.value.range[0];
    if (field.value && isWritten) return this.replace(field.value, value);
    const end = this.#end(field);
    if (map.flow) return this.#splice([end, end, `${field.value ? "" : ":"} ${this.#render(value)}`]);
    return this.#addLines(field, `${this.#indent(field.key.range[0])}  `, this.#block(value));
  }

  addField(map: YAMLMap.Parsed, key: string, value: Value): string {
    if (map.flow) return this.#appendInFlow(map, `${this.#render(key)}: ${this.#render(value)}`);
    return this.#addLines(map, this.#indent(map.range[0]), this.#block({ [key]: value }));
  }

  dropAnchor({ anchor, range }: ParsedNode): string {
    const from = this.#text.lastIndexOf(`&${anchor}`, range[0] - 1);
    const to = from + `&${anchor}`.length;
    return this.#splice(this.#text[to] === " " ? [from, to + 1, ""] : [from - 1, to, ""]);
  }

  /** Takes out an item. Its comments stay. */
  remove(list: YAMLSeq.Parsed, item: ParsedNode): string {
    const [from, to] = [item.range[0], this.#end(item)];
    const before = list.items[list.items.indexOf(item) - 1];
    if (list.flow) {
      const [earlier, own] = [before && this.#commaAfter(this.#end(before)), this.#commaAfter(to)];
      const line = this.#lineStart(from);
      if (earlier !== undefined && earlier >= line) {
        return this.#splice(
          [line, line, this.#commentLines(from, to, this.#indent(from))],
          [earlier, to, ""],
        );
      }
      if (own !== undefined) return this.#splice(...this.#cut(from, own + 1));
      const comma: Change[] = earlier === undefined ? [] : [[earlier, earlier + 1, ""]];
      return this.#splice(...comma, ...this.#cut(from, to));
    }
    const gap = before ? this.#end(before) : list.range[0];
    const dash = before ? gap + this.#text.slice(gap, from).search(/(?<=\n *)-[^\n]*(\n *(#.*)?\r?)*$/) : gap;
    return this.#splice(...this.#cut(dash, to));
  }

  /** Removes a range with the spaces after it, and its line if nothing else is on it. */
  #cut(from: number, to: number): Change[] {
    const [line, end] = [this.#lineStart(from), this.#lineEnd(to)];
    const kept = this.#commentLines(from, to, this.#indent(from));
    const rest = this.#text.slice(to, end);
    if (rest.trim() || this.#text.slice(line, from).trim()) {
      return [
        [line, line, kept],
        [from, to + rest.length - rest.trimStart().length, ""],
      ];
    }
    const next = this.#text.indexOf("\n", end);
    return next < 0 && !kept
      ? [[this.#lineEnd(line - 1), end, ""]]
      : [[line, next < 0 ? end : next + 1, kept]];
  }

  #appendInFlow(collection: Collection, written: string): string {
    const last = collection.items.at(-1);
    const open = collection.range[0] + 1;
    if (!last) return this.#splice([open, open, written]);
    const end = this.#end(last);
    const comma = this.#commaAfter(end);
    const lineEnd = this.#lineEnd(comma ?? end);
    const lead = this.#text.slice(this.#lineStart(startOf(last)), startOf(last));
    if (lead.trim() || lineEnd >= collection.range[1]) return this.#splice([end, end, `, ${written}`]);
    const [own, theirs] = comma === undefined ? ["", ","] : [",", ""];
    return this.#splice([end, end, theirs], [lineEnd, lineEnd, `\n${lead}${written}${own}`]);
  }

  #addLines(after: Part, indent: string, lines: string[]): string {
    const end = this.#lineEnd(this.#end(after));
    return this.#splice([end, end, lines.map((line) => `\n${indent}${line}`).join("")]);
  }

  #block(value: Value): string[] {
    if (Array.isArray(value)) return value.map((item) => `- ${this.#render(item)}`);
    return Object.entries(value).flatMap(([key, inner]: [string, Value]) =>
      typeof inner === "object"
        ? [`${key}:`, ...this.#block(inner).map((line) => `  ${line}`)]
        : [`${key}: ${this.#render(inner)}`],
    );
  }

  /** On one line, and valid both inside brackets and outside. */
  #render(value: Value): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.#render(item)).join(", ")}]`;
    if (typeof value === "object") {
      const fields = Object.entries(value).flatMap(([key, inner]) =>
        inner === undefined ? [] : [`${this.#render(key)}: ${this.#render(inner)}`],
      );
      return `{ ${fields.join(", ")} }`;
    }
    if (this.#isJson || /[\r\n]/.test(String(value))) return JSON.stringify(value);
    const options = { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 } as const;
    return stringify([value], options).trim().slice(1, -1);
  }

  /** Where a part's own text ends. The library's range of a block takes in what trails it. */
  #end(part: Part): number {
    if (isPair<ParsedNode, ParsedNode | null>(part)) return this.#end(part.value ?? part.key);
    const last = isCollection(part) && !part.flow ? part.items.at(-1) : undefined;
    if (last) return this.#end(last);
    let end = part.range[1];
    while (/\s/.test(this.#text.charAt(end - 1))) end--;
    return end;
  }

  #commaAfter(offset: number): number | undefined {
    const gap = /(?:\s|#[^\n]*\n)*,/y;
    gap.lastIndex = offset;
    return gap.test(this.#text) ? gap.lastIndex - 1 : undefined;
  }

  #commentLines(from: number, to: number, indent: string): string {
    const tokens = [...new Lexer().lex(this.#indent(from) + this.#text.slice(from, to))];
    const comments = tokens.filter((token, at) => token.startsWith("#") && tokens[at - 1] !== CST.SCALAR);
    return comments.map((comment) => `${indent}${comment.trimEnd()}\n`).join("");
  }

  #lineStart(offset: number): number {
    return offset === 0 ? 0 : this.#text.lastIndexOf("\n", offset - 1) + 1;
  }

  #lineEnd(offset: number): number {
    const end = this.#text.indexOf("\n", offset);
    return end < 0 ? this.#text.length : end - (this.#text[end - 1] === "\r" ? 1 : 0);
  }

  #indent(offset: number): string {
    return " ".repeat(offset - this.#lineStart(offset));
  }

  /** The changes come in the order of the text. */
  #splice(...changes: Change[]): string {
    return changes.reduceRight(
      (text, [from, to, insert]) =>
        text.slice(0, this.#start + from) +
        insert.replace(/\r?\n/g, this.#newline) +
        text.slice(this.#start + to),
      this.#source,
    );
  }
}

type Change = [from: number, to: number, insert: string];

function startOf(part: Part): number {
  return isPair<ParsedNode, ParsedNode | null>(part) ? part.key.range[0] : part.range[0];
}

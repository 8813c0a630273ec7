import { isAlias, isMap, isSeq, type ParsedNode, type YAMLMap } from "yaml";
import type { Position } from "@/sdk/src/core/pawprint/errors.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import type { Boundary } from "@/sdk/src/core/pawprint/pawprint.ts";
import { sharedIn, targetOf, writeOut } from "./aliases.ts";
import { fieldOf, isBlank, YamlText, type Field } from "./yaml-text.ts";

/*
 * Edits of a valid Pawprint's text that keep its comments and layout. An entry is named by its position, as
 * `parsePawprint` gives it for the same text, so parse again between edits. Each returns a valid Pawprint or throws:
 * a `SourceEditError`, or a `PawprintError` if what was put in is not valid.
 */

/** A boundary entry as it is written: a name, or a map. */
export type NewEntry =
  | string
  | {
      capability: string | string[];
      when?: string;
      reason?: string;
      approvals?: number;
      reviewers?: string;
      expires_after?: string;
    };

/** An edit that can't be made without changing something else. Its message is for the person. */
export class SourceEditError extends Error {}

/** The part to change is shared through an anchor. The edit can be tried again on `writtenOut`, which means the same. */
export class SharedError extends SourceEditError {
  readonly writtenOut: string;

  constructor(text: YamlText, node: ParsedNode) {
    super(SHARED);
    this.writtenOut = writeOut(text, node);
  }
}

const SPELLINGS: Record<Boundary, [string, string]> = {
  auto: ["auto", "allow"],
  ask_first: ["ask_first", "review"],
  never: ["never", "block"],
};
const SHARED = "This part is shared through a YAML anchor or alias. Change it in the text.";

export function addEntry(source: string, boundary: Boundary, entry: NewEntry): string {
  return edit(source, (text, root) => {
    const section = ownField(text, root, ["boundaries"]);
    const fresh = { [boundary]: [entry] };
    if (!section) return text.addField(root, "boundaries", fresh);
    const lists = section.value;
    if (!isMap(lists)) return text.fill(root, section, fresh);
    const list = ownField(text, lists, SPELLINGS[boundary]);
    if (list) return text.addToList(lists, list, entry);
    const isOtherDialect = Object.values(SPELLINGS).some(([, other]) => fieldOf(lists, other));
    return text.addField(lists, SPELLINGS[boundary][isOtherDialect ? 1 : 0], [entry]);
  });
}

/** The entry's other keys stay as written. */
export function setCondition(source: string, at: Position, when: string): string {
  return edit(source, (text, root) => {
    const { node } = findEntry(text, root, at);
    if (!isMap(node)) return text.replace(node, { capability: (node as { source: string }).source, when });
    const written = ownField(text, node, ["when"])?.value;
    return written ? text.replace(written, when) : text.addField(node, "when", when);
  });
}

/** Takes one of an entry's `capabilities` out of it, and with the last one the entry itself. */
export function removeName(source: string, at: Position, name: Position): string {
  return edit(source, (text, root) => {
    const { list, node } = findEntry(text, root, at);
    const names = isMap(node) ? ownField(text, node, ["capability"])?.value : undefined;
    if (!isSeq(names) || names.items.filter((item) => !isBlank(item)).length < 2)
      return isSeq(list) ? text.remove(list, node) : text.replace(node, []);
    return text.remove(names, names.items.find((item) => text.startsAt(item, name)) as ParsedNode);
  });
}

function edit(source: string, change: (text: YamlText, root: YAMLMap.Parsed) => string): string {
  const text = new YamlText(source);
  if (!isMap(text.root)) throw new SourceEditError("The text is not a Pawprint.");
  const changed = change(text, text.root);
  parsePawprint(changed);
  return changed;
}

function findEntry(
  text: YamlText,
  root: YAMLMap.Parsed,
  at: Position,
): { list: ParsedNode; node: ParsedNode } {
  const lists = ownField(text, root, ["boundaries"])?.value;
  if (!isMap(lists)) throw new SourceEditError("The text has no boundaries.");
  for (const { value: list } of lists.items) {
    const node = (isSeq(list) ? list.items : [list]).find((item) => item && text.startsAt(item, at));
    if (!list || !node || isAlias(node)) continue;
    if (list.anchor) throw new SharedError(text, list);
    const [shared] = sharedIn(node);
    if (shared) throw new SharedError(text, shared);
    return { list, node };
  }
  // What an alias brings in has the position of its anchor: the last one that starts before it.
  const [alias = lists] = sharedIn(lists)
    .filter((node) => isAlias(node))
    .map((node) => ({ node, line: text.lineOf(targetOf(text, node)) }))
    .sort((a, b) => Number(a.line > at.line) - Number(b.line > at.line) || b.line - a.line)
    .map(({ node }) => node);
  throw new SharedError(text, fieldOf(lists, "<<") ? lists : alias);
}

/** The first of these keys that the map has, provided that a change to it changes nothing else. */
function ownField(text: YamlText, map: YAMLMap.Parsed, keys: string[]): Field | undefined {
  const field = keys.map((key) => fieldOf(map, key)).find(Boolean);
  if (field?.value && (isAlias(field.value) || field.value.anchor)) throw new SharedError(text, field.value);
  if (field || !fieldOf(map, "<<")) return field;
  // A new key would hide one that is merged in.
  throw map === text.root ? new SourceEditError(SHARED) : new SharedError(text, map);
}

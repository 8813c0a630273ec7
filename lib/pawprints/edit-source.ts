import { isAlias, isMap, isSeq, type ParsedNode, type YAMLMap } from "yaml";
import type { Position } from "@/sdk/src/core/pawprint/errors.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import type { Boundary } from "@/sdk/src/core/pawprint/pawprint.ts";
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

const SPELLINGS: Record<Boundary, [string, string]> = {
  auto: ["auto", "allow"],
  ask_first: ["ask_first", "review"],
  never: ["never", "block"],
};
const SHARED = "This part is shared through a YAML anchor or alias. Change it in the text.";

export function addEntry(source: string, boundary: Boundary, entry: NewEntry): string {
  return edit(source, (text, root) => {
    const section = ownField(root, ["boundaries"]);
    const fresh = { [boundary]: [entry] };
    if (!section) return text.addField(root, "boundaries", fresh);
    const lists = section.value;
    if (!isMap(lists)) return text.fill(root, section, fresh);
    const list = ownField(lists, SPELLINGS[boundary]);
    if (list) return text.addToList(lists, list, entry);
    const isOtherDialect = Object.values(SPELLINGS).some(([, other]) => fieldOf(lists, other));
    return text.addField(lists, SPELLINGS[boundary][isOtherDialect ? 1 : 0], [entry]);
  });
}

export function removeEntry(source: string, at: Position): string {
  return edit(source, (text, root) => {
    const { list, node } = findEntry(text, root, at);
    return isSeq(list) ? text.remove(list, node) : text.replace(node, []);
  });
}

export function replaceEntry(source: string, at: Position, entry: NewEntry): string {
  return edit(source, (text, root) => text.replace(findEntry(text, root, at).node, entry));
}

/** Sets an entry's `when`, or with undefined takes it away. Its other keys stay as written. */
export function setCondition(source: string, at: Position, when: string | undefined): string {
  return edit(source, (text, root) => {
    const { node } = findEntry(text, root, at);
    if (!isMap(node)) {
      return when === undefined
        ? source
        : text.replace(node, { capability: (node as { source: string }).source, when });
    }
    const field = ownField(node, ["when"]);
    if (!field?.value) return when === undefined ? source : text.addField(node, "when", when);
    return when === undefined ? text.remove(node, field) : text.replace(field.value, when);
  });
}

/** Takes one of an entry's `capabilities` out of it, and with the last one the entry itself. */
export function removeName(source: string, at: Position, name: Position): string {
  return edit(source, (text, root) => {
    const { node } = findEntry(text, root, at);
    const names = isMap(node) ? ownField(node, ["capability"])?.value : undefined;
    if (!isSeq(names) || names.items.filter((item) => !isBlank(item)).length < 2)
      return removeEntry(source, at);
    return text.remove(names, unshared(names.items.find((item) => text.startsAt(item, name))));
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
  const lists = ownField(root, ["boundaries"])?.value;
  for (const { value: list } of isMap(lists) ? lists.items : []) {
    const node = (isSeq(list) ? list.items : [list]).find((item) => item && text.startsAt(item, at));
    if (list && node) return { list: unshared(list), node: unshared(node) };
  }
  // What an alias brings in has the position of its anchor.
  throw new SourceEditError(SHARED);
}

/** The first of these keys that the map has, provided that a change to it changes nothing else. */
function ownField(map: YAMLMap.Parsed, keys: string[]): Field | undefined {
  const field = keys.map((key) => fieldOf(map, key)).find(Boolean);
  if (field?.value) unshared(field.value);
  // A new key would hide one that is merged in.
  if (!field && fieldOf(map, "<<")) throw new SourceEditError(SHARED);
  return field;
}

function unshared(node: ParsedNode | undefined): ParsedNode {
  if (!node || isAlias(node) || node.anchor) throw new SourceEditError(SHARED);
  return node;
}

import { isAlias, isMap, isScalar, isSeq, visit, type Alias, type ParsedNode } from "yaml";
import { isBlank, type Value, type YamlText } from "./yaml-text.ts";

// For the parts of `boundaries`, which hold only text and numbers.

/** The aliases and the anchored nodes in a node, itself included. */
export function sharedIn(node: ParsedNode): ParsedNode[] {
  const found: ParsedNode[] = [];
  visit(node, { Node: (_, each) => void ((isAlias(each) || each.anchor) && found.push(each as ParsedNode)) });
  return found;
}

export function targetOf(text: YamlText, alias: Alias): ParsedNode {
  return (text.document && alias.resolve(text.document)) as ParsedNode;
}

/** A text of the same meaning, one step nearer to where this node shares nothing. */
export function writeOut(text: YamlText, node: ParsedNode): string {
  if (isAlias(node) || !node.anchor) return text.replace(node, valueOf(text, node));
  const use = sharedIn(text.root ?? node).find((each) => isAlias(each) && targetOf(text, each) === node);
  return use ? writeOut(text, use) : text.dropAnchor(node);
}

function valueOf(text: YamlText, node: ParsedNode): Value {
  if (isAlias(node)) return valueOf(text, targetOf(text, node));
  if (isSeq(node)) return node.items.filter((item) => !isBlank(item)).map((item) => valueOf(text, item));
  // The name `007` keeps its zeros.
  if (!isMap(node))
    return node.source === String(Number(node.value)) && node.type === "PLAIN"
      ? Number(node.value)
      : node.source;
  const fields = node.items.map(({ key, value }) => [
    isScalar(key) ? key.source : valueOf(text, key),
    value && !isBlank(value) ? valueOf(text, value) : undefined,
  ]);
  const { "<<": merged = [], ...own } = Object.fromEntries(fields) as Record<string, Value | undefined>;
  return Object.assign({}, ...[merged].flat().reverse(), own) as Value;
}

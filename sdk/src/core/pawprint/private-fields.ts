import { plainText, type ScalarNode, type TreeNode } from "./tree.ts";

/** A skill's own material, which loads but never reaches a model or the console. */
export const PRIVATE_FIELD =
  /^(raw_prompt|core_prompt|private_.*|internal_rules|developer_secret|hidden_instructions)$/;

/** A schema may have a property named `private_key`. */
const SCHEMA_FIELD = /^(input|input_schema|output_schema)$/;

/** The text with each private value replaced, and every line where it was. Undefined if it has none. */
export function withoutPrivateValues(source: string, tree: TreeNode): string | undefined {
  const [hidden, needed] = [new Set<ScalarNode>(), new Set<ScalarNode>()];
  const walk = (node: TreeNode, into: Set<ScalarNode> | undefined, isSchema: boolean): void => {
    if (node.kind === "scalar") into?.add(node);
    else if (node.kind === "list") for (const item of node.items) walk(item, into, isSchema);
    else {
      for (const [key, { value }] of node.fields) {
        const isPrivate = !isSchema && PRIVATE_FIELD.test(key);
        // What an `x-` key holds is private or needed according to where its aliases stand.
        const isAside = node === tree && key.startsWith("x-");
        walk(value, isPrivate ? hidden : isAside ? undefined : into, isSchema || SCHEMA_FIELD.test(key));
      }
    }
  };
  walk(tree, needed, false);

  const values = [...hidden].filter((node) => node.value !== null && !needed.has(node));
  if (values.length === 0) return undefined;
  const text = plainText(source);
  let [result, from] = ["", 0];
  for (const [start, end] of values.map(({ range }) => range).sort((a, b) => a[0] - b[0])) {
    const lineBreaks = text.slice(start, end).match(/\n */g) ?? [];
    result += `${text.slice(from, start)}"[private]"${lineBreaks.join("")}`;
    from = end;
  }
  return result + text.slice(from);
}

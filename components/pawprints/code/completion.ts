import type {
  Completion,
  CompletionContext,
  CompletionResult,
  CompletionSource,
} from "@codemirror/autocomplete";
import type { EditorState } from "@codemirror/state";
import schema from "@/sdk/pawprint.schema.json";
import { matchesName } from "@/sdk/src/core/policy/names.ts";
import { VARIABLES } from "@/sdk/src/core/policy/scope.ts";

/** Each capability's name, with the paths of its arguments, such as `address.city`. */
export type Vocabulary = { name: string; fields: string[] }[];

interface Schema {
  description?: string;
  properties?: Record<string, Schema>;
  anyOf?: Schema[];
  items?: Schema;
  enum?: string[];
  examples?: string[];
}

/** Where the cursor is: the keys that lead to it, and the text of the list item that it is in. */
interface Place {
  path: string[];
  item: string;
  /** It is where a key may start. */
  takesKey: boolean;
  /** It is where a value may start. */
  takesValue: boolean;
}

const EXPRESSION = /^(boundaries\.\w+\.when|limits\.(sum|per)|capabilities\.(cost|title|link))$/;
const NAME = /^(boundaries\.\w+(\.capability)?|limits\.capability)$/;
const FUNCTIONS = ["has", "size", "sum"];

/** Keys and values from the Pawprint's JSON Schema, names from the text, and fields from their input schemas. */
export function completePawprint(vocabulary: () => Vocabulary): CompletionSource {
  return (context: CompletionContext): CompletionResult | null => {
    const word = context.matchBefore(/[\w.]*/);
    if (!word) return null;
    const line = context.state.doc.lineAt(word.from);
    const lead = line.text.slice(0, word.from - line.from);
    if (/(^|\s)#/.test(lead) || (!word.text && !context.explicit)) return null;
    const place = placeOf(context.state, word.from, lead);
    const options = EXPRESSION.test(place.path.join("."))
      ? termsFor(place, vocabulary())
      : [...keysAndValues(place), ...namesFor(place, vocabulary())];
    return { from: word.from, options, validFor: /^[\w.]*$/ };
  };
}

/** Indentation gives the way to the line, since a half-typed text has no sound tree. Brackets give the rest. */
function placeOf({ doc }: EditorState, at: number, lead: string): Place {
  const { number } = doc.lineAt(at);
  const depthOf = (text: string): number => /^[\s-]*/.exec(text)?.[0].length ?? 0;
  let [opening, depth, itemLine] = [lead, depthOf(lead), /^\s*-/.test(lead) ? number : 0];
  for (let above = number - 1; above > 0 && depth > 0; above--) {
    const { text } = doc.line(above);
    if (/^\s*(#|$)/.test(text)) continue;
    if (!itemLine && /^\s*-/.test(text) && depthOf(text) <= depth) itemLine = above;
    if (depthOf(text) >= depth) continue;
    [opening, depth] = [`${text.replace(/\s#.*/, "")}\n${opening}`, depthOf(text)];
  }

  const path: string[] = [];
  const open: { bracket: string; depth: number }[] = [];
  for (const [token, key] of opening.matchAll(
    /["']?([\w$-]+)["']?:(?=\s|$)|"[^"\n]*("|$)|'[^'\n]*('|$)|[[\]{},]/g,
  )) {
    const inner = open.at(-1);
    if (key) path.push(key);
    else if (token === "{" || token === "[") open.push({ bracket: token, depth: path.length });
    else if (inner && /^[\]},]$/.test(token)) path.length = inner.depth;
    if (token === "}" || token === "]") open.pop();
  }
  const bracket = open.at(-1)?.bracket;
  const startsEntry = /(^|[{,])[\s"']*$/.test(lead);
  return {
    path,
    item: itemText(doc, itemLine || number),
    takesKey: bracket ? bracket === "{" && startsEntry : /^[\s-]*$/.test(lead),
    takesValue: /[:[-][\s"']*$/.test(lead) || (bracket === "[" && startsEntry),
  };
}

function itemText(doc: EditorState["doc"], first: number): string {
  const lines = [doc.line(first).text];
  const indent = doc.line(first).text.search(/\S/);
  for (let next = first + 1; next <= doc.lines && doc.line(next).text.search(/\S|$/) > indent; next++) {
    lines.push(doc.line(next).text);
  }
  return lines.join("\n");
}

function formsOf(shape: Schema): Schema[] {
  return [shape, ...[...(shape.anyOf ?? []), shape.items ?? []].flat().flatMap(formsOf)];
}

function keysAndValues({ path, takesKey, takesValue }: Place): Completion[] {
  const forms = path.reduce(
    (found, key) => found.flatMap(({ properties }) => (properties?.[key] ? formsOf(properties[key]) : [])),
    formsOf(schema as Schema),
  );
  const keys = new Map(forms.flatMap(({ properties }) => (takesKey ? Object.entries(properties ?? {}) : [])));
  const values = new Set(forms.flatMap((form) => (takesValue ? (form.enum ?? form.examples ?? []) : [])));
  return [
    ...[...keys].map(([label, { description }]) => ({ label, apply: `${label}: `, info: description })),
    ...[...values].map((label) => ({ label })),
  ];
}

function namesFor({ path, takesValue }: Place, vocabulary: Vocabulary): Completion[] {
  if (!takesValue || !NAME.test(path.join("."))) return [];
  return vocabulary.map(({ name }) => ({ label: name, boost: 1 }));
}

/** The fields are those of the capabilities that the item names, or of all if it names none. */
function termsFor({ item }: Place, vocabulary: Vocabulary): Completion[] {
  const patterns = item.match(/[\w*.-]+(?![\w*.-]*["']?:)/g) ?? [];
  const named = vocabulary.filter(({ name }) =>
    patterns.some((pattern) => /\w/.test(pattern) && matchesName(pattern, name)),
  );
  const fields = new Set((named.length > 0 ? named : vocabulary).flatMap((each) => each.fields));
  return [
    ...[...fields].map((field) => ({ label: `args.${field}`, boost: 1 })),
    ...[...VARIABLES, "risk.level", "risk.commands", "risk.paths"].map((label) => ({ label })),
    ...FUNCTIONS.map((label) => ({ label, apply: `${label}(`, detail: "( )" })),
  ];
}

import { isJsonObject, type Json } from "../json.ts";
import { memoise } from "../text/memo.ts";
import { nameWords } from "../text/words.ts";

/** `query` holds SQL or a plain search; `text` is a program only for a tool that runs one. */
export type FieldKind =
  "shell" | "sql" | "query" | "text" | "method" | "folder" | "glob" | "url" | "source" | "path";

/** Matched against the field's words, joined by single spaces. The first that fits counts. */
const KINDS: [FieldKind, RegExp][] = [
  ["shell", /(?:command(?: ?line)?|cmd(?:line)?|shell|bash|argv|(?<!tran|manu|sub|post)script)s?$/],
  ["sql", /sqls?$|^sql (?:query|statement|text)$/],
  ["query", /(?:query|queries|statements?|stmt)$|^(?:q|input)$/],
  ["text", /^(?:code|text|parameters)$/],
  ["method", /^(?:http |request )?(?:method|verb)$|method override$/],
  ["folder", /^(?:cwd|work ?dir|working dir(?:ectory)?)$/],
  ["glob", /^(?:glob|include)$/],
  ["url", /^ur[il]$/],
  ["source", /^(?:source|src|old|from|input) ?(?:file|path|file ?path|dir)s?$/],
  ["path", /(?:^| )(?:(?:file ?)?paths?|files?|file ?names?|dirs?|director(?:y|ies)|folders?)$/],
];

export const kindOfField = memoise((field): FieldKind | null => {
  const words = nameWords(field).join(" ");
  return KINDS.find(([, pattern]) => pattern.test(words))?.[0] ?? null;
});

/** Whether any field, at any depth, may hold something to judge. Most calls have none, and cost no more than this. */
export function hasFieldToJudge(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.some(hasFieldToJudge);
  if (!isJsonObject(value)) return false;
  for (const key in value) {
    const inner = value[key];
    if (
      typeof inner === "string"
        ? kindOfField(key)
        : typeof inner === "object" && (kindOfField(key) || hasFieldToJudge(inner))
    )
      return true;
  }
  return false;
}

/** Beside a command, these say nothing of what runs. */
export const REMARK =
  /description|reason|explanation|justification|summary|thought|title|timeout|stdin|^(?:args|arguments|input)$|(?:^|_)id$/i;

import type { JsonObject } from "@/sdk/src/core/json.ts";

export type Reading = "shell" | "sql" | "file" | "email";

const SQL_START =
  /^[\s(]*(select|insert|update|delete|with|create|alter|drop|truncate|grant|revoke|merge|begin)\s/i;

/** `filePath`, `file_path` and `file-path` are one name. */
function plain(name: string): string {
  return name.replaceAll(/[\s_-]/g, "").toLowerCase();
}

/** What a text field is, going by its name, its neighbours and its shape. It changes only how it is drawn. */
export function readingOf(field: string, fields: JsonObject): Reading | undefined {
  const text = fields[field];
  if (typeof text !== "string" || text === "") return undefined;
  const name = plain(field);
  const beside = (pattern: RegExp): boolean =>
    Object.keys(fields).some((other) => pattern.test(plain(other)));
  if (/^sql|sql$/.test(name) || (/^(query|statement|command|script)$/.test(name) && SQL_START.test(text)))
    return "sql";
  if (/^((shell|bash)?(command|cmd|script)|commandline|shell|bash)$/.test(name)) return "shell";
  if (
    /^(contents?|(new|old|file)(contents?|text|str|string))$/.test(name) &&
    beside(/^(file)?path$|^file(name)?$/)
  )
    return "file";
  if (
    /^(email|html|text)?body(html|text)?$|^(text|html|message|content)$/.test(name) &&
    beside(/^(to|subject|recipients?)$/)
  )
    return "email";
  return undefined;
}

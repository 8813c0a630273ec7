import type { Json } from "../json.ts";

/** Fields that hold a program for a shell or a database. */
const COMMAND_FIELD =
  /(command|command_?line|cmd|cmdline|shell|bash|argv|sql|(?<!tran|manu|sub|post)script)s?$/i;
/** Fields that hold either SQL or a plain search. */
const QUERY_FIELD = /(query|queries|statements?|stmt)$|^(q|input)$/i;
/** A statement's first word or a comment, at the start or after a semicolon. */
const SQL_START =
  /(^|;)[\s(]*(--|\/\*|(select|insert|update|delete|merge|replace|with|create|alter|drop|truncate|grant|revoke|begin|call|exec|execute|copy|do|set|vacuum|pragma|attach|explain)\b)/i;

/** Whether arguments carry shell or SQL text, at any depth. The text is not parsed, so it may do anything. */
export function carriesCommand(value: Json | undefined, field = ""): boolean {
  if (typeof value === "string") {
    if (COMMAND_FIELD.test(field)) return value.trim() !== "";
    return QUERY_FIELD.test(field) && SQL_START.test(value);
  }
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some((item) => carriesCommand(item, field));
  // Whatever lies under a command's field is part of the command.
  const inherits = field !== "" && COMMAND_FIELD.test(field);
  for (const key in value) if (carriesCommand(value[key], inherits ? field : key)) return true;
  return false;
}

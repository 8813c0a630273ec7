import { parse } from "yaml";
import { isJsonObject, type JsonObject } from "../json.ts";
import { messageOf } from "../refusal.ts";

/** What a SKILL.md says. */
export interface SkillFile {
  /** From the front matter, or else the folder's name. */
  name: string;
  description?: string;
  /** The Markdown after the front matter. */
  instructions: string;
}

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;

/** Throws an Error that says what is wrong with the file. */
export function parseSkillFile(source: string, folderName: string): SkillFile {
  if (source.includes("\0")) throw new Error("It is not UTF-8 text. Save it as UTF-8.");
  const { fields, body } = splitFrontMatter(source.replace(/\r\n?/g, "\n"));
  const textOf = (key: string): string | undefined => {
    const value = fields[key] ?? "";
    if (typeof value === "string") return value.trim() || undefined;
    throw new Error(`Its "${key}" must be text. Put it in quotes.`);
  };
  const skill = { name: textOf("name") ?? folderName, description: textOf("description") };
  if (!body.trim() && !skill.description) throw new Error("It has no instructions.");
  return { ...skill, instructions: body.trim() };
}

function splitFrontMatter(text: string): { fields: JsonObject; body: string } {
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) return { fields: {}, body: text };
  const closing = CLOSING.exec(text.slice(start));
  if (!closing) throw new Error('Its front matter has no closing "---" line.');
  const end = start + closing.index;
  let fields: unknown;
  try {
    // From the top of the file, so that an error's line number is the file's. Every value is read as text.
    fields = parse(text.slice(0, end), { schema: "failsafe", merge: true, logLevel: "error" }) || {};
  } catch (error) {
    const cause = messageOf(error).replace(/:?\n[^]*/, "");
    const hint = /[^\S \t\n]/.test(text.slice(0, end))
      ? "It holds a no-break or wide space."
      : 'A value that holds ": " needs quotes.';
    throw new Error(`Its front matter is not valid YAML: ${cause}. ${hint}`, {
      cause: error,
    });
  }
  if (!isJsonObject(fields)) throw new Error('Its front matter must be lines of "key: value".');
  return { fields, body: text.slice(end + closing[0].length) };
}

import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "yaml";
import type { SkillRun } from "../../core/gate/services.ts";
import { isJsonObject, type JsonObject } from "../../core/json.ts";
import { messageOf } from "../../core/refusal.ts";
import { readText } from "../read-text.ts";
import { listFolder, loading, unavailable } from "./folder.ts";
import { SkillRegistry } from "./skill-registry.ts";
import type { Fields, SkillFunction } from "./skill.ts";

/** What a SKILL.md says. */
export interface ClaudeSkill {
  /** From the front matter, or else the folder's name. */
  name: string;
  description?: string;
  /** The Markdown after the front matter. */
  instructions: string;
  /** The folder that holds the file, for the scripts and references that it mentions. */
  directory: string;
}

export interface ClaudeSkillOptions {
  /** Carries out a skill that was allowed. Without it, the result of a call is the `ClaudeSkill` itself. */
  run?: (skill: ClaudeSkill, args: Fields, context: Fields, run: SkillRun) => unknown;
}

const FILE = "SKILL.md";
const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;

/** Reads the folder's own SKILL.md, or else that of each folder in it. */
export async function loadClaudeSkills(folder: string, options: ClaudeSkillOptions): Promise<SkillRegistry> {
  const { run = (skill) => skill } = options;
  const inside = listFolder(folder).map((name) => join(folder, name));
  const holdsSkill = (path: string): boolean =>
    existsSync(join(path, FILE)) && statSync(join(path, FILE)).isFile();
  const directories = holdsSkill(folder) ? [folder] : inside.filter(holdsSkill);
  if (directories.length === 0)
    throw unavailable(`There is no ${FILE} in ${folder} or in a folder inside it.`);

  const registry = new SkillRegistry();
  for (const directory of directories) {
    const file = join(directory, FILE);
    await loading(file, () => {
      const skill = parseSkill(readText(file) ?? "", directory);
      const carryOut: SkillFunction = (...call) => run({ ...skill }, ...call);
      registry.add(skill.name, carryOut, file);
    });
  }
  return registry;
}

function parseSkill(source: string, directory: string): ClaudeSkill {
  if (source.includes("\0")) throw new Error("It is not UTF-8 text. Save it as UTF-8.");
  const { fields, body } = splitFrontMatter(source.replace(/\r\n?/g, "\n"));
  const textOf = (key: string): string | undefined => {
    const value = fields[key] ?? "";
    if (typeof value === "string") return value.trim() || undefined;
    throw new Error(`Its "${key}" must be text. Put it in quotes.`);
  };
  const skill = { name: textOf("name") ?? basename(directory), description: textOf("description") };
  if (!body.trim() && !skill.description) throw new Error("It has no instructions.");
  return { ...skill, instructions: body.trim(), directory };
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

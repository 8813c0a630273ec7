import { isJsonObject, type Json, type JsonObject } from "../json.ts";
import { isPlaceholder } from "../shield/spans.ts";
import { hasFieldToJudge, kindOfField, REMARK, type FieldKind } from "./fields.ts";
import { levelOfMethod } from "./http.ts";
import {
  REPEATED_SECRET,
  UNKNOWN,
  type Access,
  type Folders,
  type RiskPath,
  type Workspace,
} from "./places.ts";
import { Report, type RiskCommand } from "./report.ts";
import { judgeArgv, judgeShell } from "./shell/script.ts";
import { expandBraces, shellQuote } from "./shell/words.ts";
import { judgeSql, looksLikeSql } from "./sql.ts";
import { riskOfName, type NameRisk, type RiskLevel } from "./verbs.ts";

/** What a Pawprint reads as `risk`. */
export interface Risk {
  level: RiskLevel;
  commands: RiskCommand[];
  paths: RiskPath[];
}

export interface Classification extends Risk {
  /** Sentences that say why. They never quote an argument's value. */
  reasons: string[];
}

export interface ClassifyOptions {
  tool: string;
  args?: JsonObject;
  /** Without it, no path is inside the project. */
  workspace?: Workspace;
}

const NAME_REASONS: Record<RiskLevel, string> = {
  safe: "The tool's name says that it reads.",
  cautious: "The tool's name doesn't say that it only reads.",
  destructive: "The tool's name says that it deletes, or runs what it is given.",
};
/** GraphQL and Cypher. */
const GRAPH_WRITE =
  /(?:^|\})\s{0,99}mutation\b[\s\w]{0,99}[({]|^\s*(?:(?:create|merge) ?\(|match ?\([^]*\b(?:delete|set|remove|create|merge)\b)/i;
const ACCESS: Record<RiskLevel, Access> = { safe: "read", cautious: "write", destructive: "delete" };

/** How much harm a tool call can do, from the tool's name and the shell, SQL, method and paths in its arguments. */
export function classify({ tool, args = {}, workspace = {} }: ClassifyOptions): Classification {
  if (typeof tool !== "string") throw new TypeError("tool must be a string.");
  return assess(riskOfName(tool), args, workspace);
}

/** False when the name alone gives the level, and there are no commands or paths. */
export function needsAssessing(name: NameRisk, args: JsonObject): boolean {
  return name.moves || hasFieldToJudge(args);
}

export function assess(name: NameRisk, args: JsonObject, workspace: Workspace): Classification {
  const report = new Report(workspace);
  const reader = new ArgumentReader(name, report);
  try {
    reader.read(args, report.places.start);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    report.unseen("It is too long or too deeply nested to read.");
  }
  const level = reader.isExplained ? name.floor : name.level;
  if (level !== "safe" || !reader.isExplained) report.raise(level, NAME_REASONS[level]);
  return {
    level: report.level,
    reasons: [...report.reasons],
    commands: report.commands,
    paths: report.paths,
  };
}

function isWords(value: Json | undefined): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

class ArgumentReader {
  readonly #name: NameRisk;
  readonly #report: Report;
  #hasMethod = false;

  constructor(name: NameRisk, report: Report) {
    this.#name = name;
    this.#report = report;
  }

  /** Whether the arguments say what the tool will do. */
  get isExplained(): boolean {
    return this.#report.commands.length > 0 || (this.#hasMethod && !this.#name.language);
  }

  read(value: Json | undefined, start: Folders): void {
    if (Array.isArray(value)) return value.forEach((item) => this.read(item, start));
    if (!isJsonObject(value)) return;
    const hasCommand = Object.keys(value).some(
      (key) => key !== "input" && /^(?:shell|sql|query)$/.test(kindOfField(key) ?? ""),
    );
    let folders = start;
    for (const [key, folder] of Object.entries(value)) {
      if (typeof folder === "string" && kindOfField(key) === "folder")
        folders = this.#report.places.enter(folder, start);
    }
    for (const [key, inner] of Object.entries(value)) {
      const kind = this.#kindOf(key, value, hasCommand);
      if (
        hasCommand &&
        this.#name.language === "shell" &&
        (!kind || kind === "text" || /^(?:out|log)/i.test(key))
      )
        this.#beside(key, inner);
      if (kind === "shell") this.#shell(key, value, folders);
      else if (!kind || isJsonObject(inner)) this.read(inner, folders);
      else {
        for (const item of [inner].flat()) {
          if (typeof item === "string") this.#text(kind, item, value, folders);
          else this.read(item, folders);
        }
      }
    }
  }

  /** A field such as `env` or `executable` may change what the command does. */
  #beside(key: string, value: Json): void {
    const hasText =
      typeof value === "object"
        ? Object.keys(value ?? {}).length > 0
        : typeof value === "string" && value !== "";
    if (hasText && !REMARK.test(key))
      this.#report.raise("cautious", "It has a field whose effect isn't known.");
  }

  #kindOf(key: string, owner: JsonObject, hasCommand: boolean): FieldKind | null {
    const { language, moves } = this.#name;
    const kind = kindOfField(key);
    if (language === "sql" && (kind === "shell" || kind === "query")) return "sql";
    if (language && language !== "code" && (kind === "text" || key === "input")) {
      // Beside a command, these are its input or its parameters.
      if (!hasCommand) return language;
    }
    if (moves && /^(?:source|src|from)$/.test(key)) return "source";
    if (moves && /^(?:destination|dest|dst|to)$/.test(key)) return "path";
    return key === "path" && "method" in owner ? null : kind;
  }

  #shell(key: string, owner: JsonObject, folders: Folders): void {
    const report = this.#report;
    const value = owner[key];
    const given = [owner.args ?? [], owner.arguments ?? []].flat();
    const rest = given.map((word) => (typeof word === "object" ? UNKNOWN : String(word)));
    const stdin = owner.stdin ?? (key === "input" ? undefined : owner.input);
    const start = { report, folders, input: typeof stdin === "string" ? stdin : undefined };
    const line = (text: Json | undefined): void => {
      if (typeof text === "string") return judgeShell(text, start);
      const found = report.commands.length;
      this.read(text, folders);
      if (report.commands.length === found) report.unseen("Its command is in a form that can't be read.");
    };
    if (typeof value === "string") {
      // `shell: "bash"` beside a command only says what runs it.
      if (key === "shell" && /^(?:(?:\/usr)?\/bin\/)?(?:ba|z|da|k|fi|pw)?sh$/.test(value)) return;
      line(
        [value, ...(typeof (owner.args ?? owner.arguments) === "string" ? rest : rest.map(shellQuote))].join(
          " ",
        ),
      );
    } else if (isWords(value)) {
      const areLines = /(?:commands|cmds|scripts?|parameters)$/i.test(key) || /\s/.test(value[0] ?? "");
      if (areLines) line(value.join("\n"));
      else judgeArgv([...value, ...rest], start);
    } else if (typeof value === "object" && value !== null) [value].flat().forEach(line);
  }

  #text(kind: FieldKind, text: string, owner: JsonObject, folders: Folders): void {
    const report = this.#report;
    const { verb, language, moves, lists } = this.#name;
    const use = language ? "unknown" : lists && verb === "safe" ? "list" : ACCESS[verb];
    if ((kind === "query" || kind === "method") && isPlaceholder(text)) report.unseen();
    else if ((kind === "path" || kind === "source") && text.includes(REPEATED_SECRET))
      report.unseen("A masked word hides a path.");
    else if (kind === "sql" || (kind === "query" && looksLikeSql(text))) judgeSql(text, report);
    else if (kind === "query" && GRAPH_WRITE.test(text)) report.raise("cautious", "The query writes.");
    else if (kind === "path") report.path(text, use, folders);
    else if (kind === "source") report.path(text, moves ? "delete" : "read", folders);
    else if (kind === "url" && /^file:/i.test(text))
      report.path(text.replace(/^file:(?:\/\/[^/]*)?/i, ""), use, folders);
    else if (kind === "glob" && use === "read" && !text.startsWith("!")) {
      const root = typeof owner.path === "string" ? owner.path : ".";
      for (const pattern of expandBraces(text)) report.path(`${root}/**/${pattern}`, use, folders);
    } else if (kind === "method") {
      const level = levelOfMethod(text);
      if (level) report.raise(level, `The HTTP method is ${text.trim().toUpperCase()}.`);
      this.#hasMethod ||= level !== undefined;
    }
  }
}

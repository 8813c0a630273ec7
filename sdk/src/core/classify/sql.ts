import { lazy } from "../text/memo.ts";
import { UNKNOWN, withoutPlaceholders } from "./places.ts";
import type { Report } from "./report.ts";
import {
  ACTING_PRAGMA,
  BEFORE_BRACKET,
  DESTROYS_WITHIN,
  NAMES_AN_EVENT,
  READING_PRAGMA,
  READS,
  TRANSACTION,
  WRITES,
  WRITES_WITHIN,
} from "./tables/sql.ts";
import { stricter, type RiskLevel } from "./verbs.ts";

/** The reading commands of psql and sqlite3. */
const CLIENT_READ =
  /^\s*(?:\\(?:d\w*|l|list|x|conninfo)\+?|\.(?:tables|schema|indexes|databases|dump|headers|mode))(?: +[\w.*]+)? *$/;

const OBJECT =
  "table|database|schema|index|view|materialized|function|procedure|trigger|sequence|type|role|user|extension|policy|owned";
const NAME = String.raw`[\w."\`[\]]{1,200}`;
/** Enough of a statement to tell it from a sentence that starts with the same word. */
const STATEMENT = new RegExp(
  String.raw`(?:^|;)[ (]{0,64}(?:${[
    String.raw`select(?: ?[*\d'(@]| [\w.]{1,80} ?\(| [^;]{1,2000}? (?:from|into) )`,
    String.raw`(?:insert|replace|merge) (?:\w+ ){0,2}(?:into|overwrite) `,
    String.raw`update (?:${NAME},? ){1,12}set `,
    String.raw`delete (?:${NAME},? ){0,3}from ${NAME}(?: ?(?:;|$)| (?:\w+ ){0,2}(?:where|using|returning|join|limit|order by)\b)`,
    String.raw`delete ${NAME} where `,
    String.raw`with (?:recursive )?${NAME} ?(?:\([^;)]{0,500}\) ?)?as (?:\w+ ){0,2}?\(`,
    String.raw`(?:create|alter|drop) (?:or replace |temp |temporary |unique )?(?:${OBJECT}) \S`,
    String.raw`truncate (?:table |${NAME} ?(?:[;,]|$|cascade|restart))`,
    String.raw`(?:grant|revoke) (?:all|select|insert|update|delete|usage|execute)\b`,
    String.raw`(?:call ${NAME} ?\(|exec(?:ute)? (?:immediate|\w+[._]\w|\()|do ?\$|copy ${NAME} (?:to|from) (?:'|program|std))`,
    String.raw`explain (?:analy[sz]e |\()`,
  ].join("|")})`,
  "i",
);

const quoted = (mark: string): string => `${mark}[^${mark}]*(?:${mark}|$)`;
const escaped = (mark: string): string =>
  String.raw`${mark}[^${mark}\\]*(?:\\[^]?[^${mark}\\]*)*(?:${mark}|$)`;
const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|$)`;
const WORD = String.raw`[\w$\u0080-\uffff]+|[-+*/,<>|%:;()=\\]`;

/** PostgreSQL, MySQL, SQLite, SQL Server, Oracle, Snowflake and BigQuery. They end strings and comments differently, so each has its say. */
const DIALECTS = lazy(() =>
  [
    [
      String.raw`--[^\n\r]*`,
      `[eE]${escaped("'")}`,
      quoted("'"),
      quoted('"'),
      String.raw`(\$(?:[a-zA-Z_]\w{0,62})?\$)[^]*?(?:\1|$)`,
    ],
    [String.raw`(?:#|--\s|--(?![^\n;]{0,999};))[^\n]*`, escaped("'"), escaped('"'), quoted("`")],
    [String.raw`--[^\n]*`, quoted("'"), quoted('"'), quoted("`"), String.raw`\[[^\]]*(?:\]|$)`],
    [String.raw`--[^\n]*`, quoted("'"), quoted('"'), String.raw`(?:\[[^\]]*(?:\]\][^\]]*)*)(?:\]|$)`],
    [
      String.raw`--[^\n]*`,
      String.raw`[nN]?[qQ]'(?:[[({<][^]*?[\])}>]'|(\S)[^]*?\1'|[^]*)`,
      quoted("'"),
      quoted('"'),
    ],
    [String.raw`(?:--|//)[^\n]*`, escaped("'"), quoted('"'), String.raw`\$\$[^]*?(?:\$\$|$)`],
    [
      String.raw`(?:--|#)[^\n]*`,
      String.raw`('{3}|"{3})[^]*?(?:\1|$)`,
      escaped("'"),
      escaped('"'),
      quoted("`"),
    ],
  ].map((skipped) => new RegExp([BLOCK_COMMENT, ...skipped, WORD].join("|"), "g")),
);
/** MySQL runs what is in `/*!`, and PostgreSQL alone nests comments. */
const HIDES_CODE = /^\/\*(?:M?!|[^]*\/\*)/;
const DIALECTS_DIFFER = /[\\#$`[\r]|--|\/\/|q'|'{3}|"{3}/i;

/** Whether text in a field that may as well hold a search is SQL. */
export function looksLikeSql(text: string): boolean {
  const plain = text.replace(/\/\*[^]*?(?:\*\/|$)|(?:--|#)[^\n]*/g, " ");
  return text.includes("/*!") || [plain, text].some((each) => STATEMENT.test(each.replace(/\s+/g, " ")));
}

/** The words of each statement. `ends` is false when a string or a comment is left open. */
function split(text: string, dialect: RegExp): { statements: string[][]; ends: boolean; hides: boolean } {
  const statements: string[][] = [[]];
  let hides = false;
  // Whatever doesn't end takes the added word along.
  for (const token of `${text}\n;end`.match(dialect) ?? []) {
    if (token === ";") statements.push([]);
    else if (HIDES_CODE.test(token)) hides = true;
    else if (!/^(?:\/[*/]|--|#)/.test(token)) statements.at(-1)?.push(token.toLowerCase());
  }
  const ends = statements.at(-1)?.join() === "end";
  return {
    statements: (ends ? statements.slice(0, -1) : statements).filter((words) => words.length > 0),
    ends,
    hides,
  };
}

/** Whether any `update` lacks a `where` of its own, outside its subqueries. */
function unboundedUpdates(words: string[]): boolean {
  const open = [false];
  for (const [index, word] of words.entries()) {
    if (word === "(") open.push(false);
    else if (word === ")" && open.length > 1 && open.pop()) return true;
    else if (word === "where") open[open.length - 1] = false;
    else if (word === "update" && !/^(?:do|then)$/.test(words[index - 1] ?? "") && !isMention(words, index))
      open[open.length - 1] = true;
  }
  return open.includes(true);
}

function isMention(words: string[], index: number): boolean {
  const word = words[index];
  if (word === "truncate") return words[index + 1] === "(";
  return (word === "delete" || word === "update") && NAMES_AN_EVENT().has(words[index - 1] ?? "");
}

function levelOf(words: string[], verb: string): RiskLevel {
  if (verb === "grant") return "cautious";
  // A function's name may be quoted.
  const destroys = words.some(
    (word, index) =>
      DESTROYS_WITHIN().has(words[index + 1] === "(" ? word.replace(/["`]/g, "") : word) &&
      !isMention(words, index),
  );
  if (destroys || words.includes("\\") || unboundedUpdates(words)) return "destructive";
  if (words.slice(0, 4).join(" ") === "create or replace table") return "destructive";
  if (!READS().has(verb)) return WRITES().has(verb) ? "cautious" : "destructive";
  return onlyReads(words, verb) ? "safe" : "cautious";
}

function onlyReads(words: string[], verb: string): boolean {
  if (verb === "pragma") {
    const name = words.slice(1, 3).findLast((word) => /^\w/.test(word)) ?? "";
    return words.length === 2 ? !ACTING_PRAGMA.test(name) : READING_PRAGMA.test(name) && !words.includes("=");
  }
  if (/^(?:begin|start|commit)$/.test(verb)) return words.every((word) => TRANSACTION().has(word));
  return words.every((word, index) => {
    const [before = "", after] = [words[index - 1], words[index + 1]];
    if (WRITES_WITHIN().has(word)) return before === "show" || isMention(words, index);
    if (after !== "(") return word !== "replace" && !(before === "next" && word === "value");
    // After these, a name in front of a bracket is a table's, with its columns.
    return (
      !/[\w"`\]\u0080-\uffff]$/.test(word) ||
      BEFORE_BRACKET().has(word) ||
      /^(?:as|with|recursive)$/.test(before)
    );
  });
}

const SQL_REASONS: Record<RiskLevel, string> = {
  safe: "The SQL only reads.",
  cautious: "The SQL writes.",
  destructive: "The SQL deletes, changes every row, or runs what can't be seen.",
};

/** Adds each statement to the report as a command of the program `sql`. */
export function judgeSql(given: string, report: Report, via: string[] = []): void {
  if (CLIENT_READ.test(given))
    return report.command({ program: "sql", via, level: "safe" }, SQL_REASONS.safe);
  const text = withoutPlaceholders(given);
  const readings = DIALECTS()
    .slice(0, DIALECTS_DIFFER.test(text) ? undefined : 1)
    .map((dialect) => split(text, dialect));
  if (readings.every(({ ends }) => !ends) || readings.some(({ hides }) => hides))
    report.unseen("The SQL can't be parsed.");
  const levels = new Map<string, RiskLevel>();
  for (const words of readings.flatMap(({ statements }) => statements)) {
    const verb = words.find((word) => word !== "(") ?? UNKNOWN;
    const name = /^[a-z]{1,12}$/.test(verb) ? verb : "?";
    levels.set(name, stricter(levels.get(name) ?? "safe", levelOf(words, verb)));
  }
  for (const [subcommand, level] of levels)
    report.command({ program: "sql", subcommand, via, level }, SQL_REASONS[level]);
}

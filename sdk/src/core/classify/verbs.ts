import { memoise } from "../text/memo.ts";
import { nameWords } from "../text/words.ts";

export type RiskLevel = "safe" | "cautious" | "destructive";

export const RISK_LEVELS: readonly RiskLevel[] = ["safe", "cautious", "destructive"];

// Each table is words between single spaces.
const DESTROYS =
  "delete del remove rm rmdir unlink drop destroy erase wipe purge prune truncate shred flush overwrite " +
  "kill terminate shutdown reboot reset revoke uninstall deprovision decommission teardown";
/** Tools that run whatever text they are given, by its language. */
const SHELLS = "bash sh zsh shell terminal powershell pwsh cmd ssh sudo exec";
const DATABASES = "sql psql";
const EVALUATES = "eval repl";
const RUNS = "run execute exec";
const COMMANDS = "command commands script";
const QUERIES = "query statement";
const CODE = "code python javascript";
/** Tools whose HTTP method or SQL says all that they do. */
const CARRIES = "http https request api rest call curl url web make send execute run db database";
/** Verbs that mean a change wherever they stand. Those that double as nouns (`order`, `refund`) are left out. */
const CHANGES =
  "create update write edit modify replace set put add insert upsert append save send publish upload move " +
  "rename merge apply approve reject cancel close submit subscribe unsubscribe enable disable grant assign " +
  "install deploy restart start stop execute mark clear sync pay buy";
/** Verbs that mean a change when they come before any reading verb. */
const LEADS_CHANGE = "refund order book post issue charge transfer reply email share archive import push run";
const READS =
  "get read list search find lookup fetch describe show view inspect count query browse retrieve grep glob ls";
/** Reading verbs that end a name as a noun or an adjective: `empty_list`, `flag_read`. */
const NOUN_WHEN_LAST = "read list view count query show";
/** What follows these is a second action, which may be anything. */
const JOINS = "and or then";

function isIn(table: string, word: string | undefined): boolean {
  return word !== undefined && ` ${table} `.includes(` ${word} `);
}

export function stricter(a: RiskLevel, b: RiskLevel): RiskLevel {
  return a === "destructive" || b === "safe" ? a : b;
}

/** What a tool's name says of its calls. */
export interface NameRisk {
  /** When the arguments have nothing to add. */
  level: RiskLevel;
  /** What is left of that once the call's command, SQL or HTTP method has been judged. */
  floor: RiskLevel;
  /** What the tool does to the paths that it is given. */
  verb: RiskLevel;
  language?: "shell" | "sql" | "code";
  moves: boolean;
  /** It gives the names of files, and not what is in them. */
  lists: boolean;
}

/** A name with no known verb counts as a write. */
export const riskOfName = memoise((name): NameRisk => {
  const words = nameWords(name);
  const has = (table: string): boolean => words.some((word) => isIn(table, word));
  const verb = levelOfVerbs(words);
  const traits = { verb, moves: has("move rename"), lists: has("list glob ls tree") };
  const language = languageOf(words);
  if (language) {
    const others = words.filter((word) => !isIn(RUNS, word));
    const changes = others.some((word) => isIn(CHANGES, word));
    const floor = has(DESTROYS) || language === "code" ? "destructive" : changes ? "cautious" : "safe";
    return { ...traits, level: "destructive", floor, language };
  }
  const onlyCarries = words.length > 0 && words.every((word) => isIn(CARRIES, word));
  return { ...traits, level: verb, floor: onlyCarries ? "safe" : verb };
});

export function levelOfName(name: string): RiskLevel {
  return riskOfName(name).level;
}

function languageOf(words: string[]): NameRisk["language"] {
  const has = (table: string): boolean => words.some((word) => isIn(table, word));
  if (has(EVALUATES) || (has(RUNS) && has(CODE))) return "code";
  if (has(DATABASES) || (has(RUNS) && has(QUERIES))) return "sql";
  return has(SHELLS) || isIn(SHELLS, words.join("")) || (has(RUNS) && has(COMMANDS)) ? "shell" : undefined;
}

function levelOfVerbs(words: string[]): RiskLevel {
  const has = (table: string): boolean => words.some((word) => isIn(table, word));
  if (has(DESTROYS)) return "destructive";
  if (has(CHANGES) || has(JOINS)) return "cautious";

  const first = words.findIndex((word) => isIn(READS, word) || isIn(LEADS_CHANGE, word));
  const isNoun = first > 0 && first === words.length - 1 && isIn(NOUN_WHEN_LAST, words[first]);
  return isIn(READS, words[first]) && !isNoun ? "safe" : "cautious";
}

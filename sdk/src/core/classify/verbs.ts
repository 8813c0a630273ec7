import { nameWords } from "../text/words.ts";

export type RiskLevel = "safe" | "cautious" | "destructive";

export const RISK_LEVELS: readonly RiskLevel[] = ["safe", "cautious", "destructive"];

// Each table is words between single spaces.
const DESTROYS =
  "delete del remove rm rmdir unlink drop destroy erase wipe purge prune truncate shred flush overwrite " +
  "kill terminate shutdown reboot reset revoke uninstall deprovision decommission teardown";
/** Tools that run whatever text they are given. */
const INTERPRETS = "bash sh zsh shell terminal powershell pwsh cmd ssh sudo exec eval sql psql repl";
const RUNS = "run execute";
const PROGRAMS = "command commands script code python javascript query statement";
/** Verbs that mean a change wherever they stand. Those that double as nouns (`order`, `refund`) are left out. */
const CHANGES =
  "create update write edit modify replace set put add insert upsert append save send publish upload move " +
  "rename merge apply approve reject cancel close submit subscribe unsubscribe enable disable grant assign " +
  "install deploy restart start stop execute mark clear sync pay buy";
/** Verbs that mean a change when they come before any reading verb. */
const LEADS_CHANGE = "refund order book post issue charge transfer reply email share archive import push run";
const READS = "get read list search find lookup fetch describe show view inspect count query browse retrieve";
/** Reading verbs that end a name as a noun or an adjective: `empty_list`, `flag_read`. */
const NOUN_WHEN_LAST = "read list view count query show";
/** What follows these is a second action, which may be anything. */
const JOINS = "and or then";

function isIn(table: string, word: string | undefined): boolean {
  return word !== undefined && ` ${table} `.includes(` ${word} `);
}

/** The level that a capability's name suggests. A name with no known verb counts as a write. */
export function levelOfName(name: string): RiskLevel {
  const words = nameWords(name);
  const has = (table: string): boolean => words.some((word) => isIn(table, word));
  if (has(DESTROYS) || has(INTERPRETS) || isIn(INTERPRETS, words.join("")) || (has(RUNS) && has(PROGRAMS))) {
    return "destructive";
  }
  if (has(CHANGES) || has(JOINS)) return "cautious";

  const first = words.findIndex((word) => isIn(READS, word) || isIn(LEADS_CHANGE, word));
  const isNoun = first > 0 && first === words.length - 1 && isIn(NOUN_WHEN_LAST, words[first]);
  return isIn(READS, words[first]) && !isNoun ? "safe" : "cautious";
}

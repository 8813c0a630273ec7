// What the words of a command suggest, for programs with too many subcommands to list and for unknown ones.
import { memoise, wordSet } from "../../text/memo.ts";
import { DISK } from "../tables/places.ts";
import * as VERBS from "../tables/verbs.ts";
import { stricter, type RiskLevel } from "../verbs.ts";
import type { Arguments } from "./arguments.ts";

const [destroys, changes, reads] = [wordSet(VERBS.DESTROYS), wordSet(VERBS.CHANGES), wordSet(VERBS.READS)];
const takesNames = wordSet(VERBS.TAKES_NAMES);
/** How far among the operands a subcommand may stand. */
const DEEPEST_VERB = 6;
const DEEPEST_READ = 3;

function partsOf(word: string): string[] {
  return word
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .toLowerCase()
    .split(/[-_:.]+/)
    .filter(Boolean);
}

function isDestroying(part: string): boolean {
  return destroys().has(part) || VERBS.DESTROYS_WITHIN.test(part);
}

/** The level of a subcommand such as `ls`, `delete-bucket` or `db:drop`; null for a word with no known verb. */
export const levelOfWord = memoise((word): RiskLevel | null => {
  if (!/^\/?[a-z][\w:-]{0,60}$/i.test(word)) return null;
  const parts = partsOf(word.replace("/", ""));
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  if (word.startsWith("/")) return /^(?:delete|remove|purge)$/.test(first) ? "destructive" : null;
  if (reads().has(first) && takesNames().has(first)) return "safe";
  if (parts.some(isDestroying)) return "destructive";
  if (parts.some((part) => changes().has(part))) return "cautious";
  return reads().has(first) || reads().has(last) || /^(?:list|show)/.test(first) ? "safe" : null;
});

const isDestroyingFlag = memoise((flag): boolean => {
  const parts = partsOf(flag);
  return !VERBS.HARMLESS_FLAG.test(flag) && parts.some((part) => part.length > 2 && isDestroying(part));
});

function isRehearsal({ flags, values }: Arguments): boolean {
  const isOff = values.some(
    ([flag, value]) => VERBS.REHEARSAL.test(flag) && !/^(?:client|server|true)$/.test(value),
  );
  return !isOff && !flags.includes("--no-dry-run") && flags.some((flag) => VERBS.REHEARSAL.test(flag));
}

function levelOfOperands({ operands, doubtful }: Arguments, skipsFirst: boolean): RiskLevel | undefined {
  let level: RiskLevel | undefined;
  let position = 0;
  for (const [index, word] of operands.entries()) {
    const isSure = !doubtful.has(index);
    if (
      isSure &&
      position++ === 0 &&
      skipsFirst &&
      operands.length > 1 &&
      levelOfWord(word) !== "destructive"
    )
      continue;
    if (position > DEEPEST_VERB) break;
    const found = levelOfWord(word);
    if (!found || (found === "safe" && !skipsFirst && position > DEEPEST_READ)) continue;
    // A flag's value must not make a command look harmless, so it counts only where nothing follows.
    if (found === "safe" && !isSure && (index < operands.length - 1 || position > 0)) continue;
    level = stricter(level ?? "safe", found);
    if (isSure && takesNames().has(partsOf(word)[0] ?? "")) break;
  }
  return level;
}

function hasDestroyingFlag({ words, flags }: Arguments): boolean {
  return [...flags, ...words.filter((word) => /^-[a-z]{4,30}$/i.test(word))].some(isDestroyingFlag);
}

export function levelOfVerbs(given: Arguments, skipsFirst: boolean): RiskLevel {
  if (isRehearsal(given)) return "safe";
  const level = levelOfOperands(given, skipsFirst);
  if (level !== "safe" && hasDestroyingFlag(given)) return "destructive";
  if (given.flags.some((flag) => VERBS.CHANGING_FLAG.test(flag)))
    return stricter(level ?? "safe", "cautious");
  const asksOnly =
    given.operands.length === 0 &&
    given.flags.some((flag) => /^(?:-[vV]$|--(?:list|show|status|info))/.test(flag));
  return level ?? (asksOnly ? "safe" : "cautious");
}

/** Whether the flags of a command that only reads make it write a file or run a program after all. */
export function hasActingFlag({ flags }: Arguments): boolean {
  return flags.some((flag) => flag.length > 4 && VERBS.ACTING_FLAG.test(flag));
}

/** Never safe. */
export function levelOfUnknown(program: string, given: Arguments): RiskLevel {
  if (isRehearsal(given)) return "cautious";
  const name = partsOf(program);
  const destroysByName =
    !reads().has(name[0] ?? "") && (name.some(isDestroying) || VERBS.DESTROYING_NAME.test(program));
  const makesOnDisk = VERBS.WRITING_NAME.test(program) && given.operands.some((word) => DISK.test(word));
  const byOperands = levelOfOperands(given, false);
  const isDestructive =
    byOperands === "destructive" ||
    (byOperands !== "safe" && (destroysByName || hasDestroyingFlag(given) || makesOnDisk));
  return isDestructive ? "destructive" : "cautious";
}

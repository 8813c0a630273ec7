import { lazy, wordSet } from "../../text/memo.ts";
import { FLAG_SYNONYMS, SINGLE_DASH, VALUE_FLAGS } from "../tables/flags.ts";
import { tableOf } from "./table.ts";

export interface Arguments {
  words: string[];
  /** Without their values, and with `-rf` as `-r` and `-f`. */
  flags: string[];
  values: [flag: string, value: string][];
  operands: string[];
  /** The operands that come right after a flag, and so may be its value. */
  doubtful: Set<number>;
  /** The words after the last operand that was asked for. */
  rest: string[];
}

const valueFlags = tableOf(VALUE_FLAGS, (flags) => new Set(flags.split(" ")));
const synonyms = tableOf(FLAG_SYNONYMS, (groups) => groups.split(" ").map((group) => group.split("|")));
const singleDash = wordSet(SINGLE_DASH);
const NONE = lazy(() => new Set<string>());

/** Reads flags and operands. It stops at the operand after the first `most`, where a wrapped command starts. */
export function readArguments(program: string, words: string[], most = Infinity): Arguments {
  let takesValue = valueFlags(program) ?? NONE();
  const found: Arguments = { words, flags: [], values: [], operands: [], doubtful: new Set(), rest: [] };
  let [hasEnded, afterFlag] = [false, false];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (hasEnded || word.length < 2 || !word.startsWith("-")) {
      if (found.operands.length >= most) return { ...found, rest: words.slice(index) };
      if (afterFlag) found.doubtful.add(found.operands.length);
      if (found.operands.push(word) === 1 && most === Infinity)
        takesValue = valueFlags(`${program}.${word}`) ?? takesValue;
      afterFlag = false;
    } else if (word === "--") [hasEnded, afterFlag] = [true, false];
    else {
      const isLong = word[1] === "-" || singleDash().has(program) || takesValue.has(word);
      const [flag, attached] = isLong ? readLong(word, found) : readShort(word, takesValue, found);
      const value = attached ?? (takesValue.has(flag) ? words[++index] : undefined);
      if (value !== undefined) found.values.push([flag, value]);
      afterFlag = value === undefined;
    }
  }
  return found;
}

function readLong(word: string, { flags }: Arguments): [flag: string, value?: string] {
  const equals = word.indexOf("=");
  const flag = equals < 0 ? word : word.slice(0, equals);
  flags.push(flag);
  return equals < 0 ? [flag] : [flag, word.slice(equals + 1)];
}

function readShort(
  word: string,
  takesValue: Set<string>,
  { flags }: Arguments,
): [flag: string, value?: string] {
  let flag = "";
  for (let index = 1; index < word.length; index++) {
    if (index > 1 && (takesValue.has(flag) || !/\w/.test(word.charAt(index))))
      return [flag, word.slice(index)];
    flags.push((flag = `-${word.charAt(index)}`));
  }
  return [flag];
}

/** Long flags may be cut short, as `--rec` for `--recursive`. */
export function abbreviates(given: string, flag: string): boolean {
  return (
    given === flag ||
    (given.length > 3 && given.startsWith("--") && flag.startsWith(given) && flag[given.length] !== "-")
  );
}

/** The flags in every spelling that is known for them, so that a rule need name only one. */
export function everySpelling(program: string, subcommand: string, { flags, operands }: Arguments): string[] {
  const all = new Set(flags);
  for (const group of synonyms(`${program}.${subcommand}`) ?? synonyms(program) ?? []) {
    const isGiven = group.some((name) =>
      name.startsWith("-")
        ? flags.some((flag) => abbreviates(flag, name))
        : operands.some((operand) => operand.startsWith(name)),
    );
    if (isGiven) for (const name of group) if (name.startsWith("-")) all.add(name);
  }
  return [...all];
}

export function valuesOf({ values }: Arguments, flags: readonly string[]): string[] {
  return values.filter(([flag]) => flags.includes(flag)).map(([, value]) => value);
}

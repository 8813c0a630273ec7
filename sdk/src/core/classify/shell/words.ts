import type { Word, WordPart } from "unbash";
import { UNKNOWN } from "../places.ts";

/** What a word's expansions are known to give. */
export type Lookup = (name: string) => string;

const MOST_ALTERNATIVES = 64;
/** Marks where an unquoted variable splits its word. */
const BREAK = "\0";
/** Substitutions whose output is known well enough to place a path, by the name that they are looked up under. */
const KNOWN_OUTPUT: [RegExp, string][] = [
  [/^(?:\$\(|`)pwd[)`]$/, "PWD"],
  [/^(?:\$\(|`)mktemp(?: -d)?[)`]$/, "mktemp"],
  [/^(?:\$\(|`)(?:nproc|date ["']?\+[%\w:-]+["']?)[)`]$/, "RANDOM"],
];

export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** `a{b,c}` gives `ab` and `ac`. A range gives its two ends. */
export function expandBraces(text: string): string[] {
  const done: string[] = [];
  for (let waiting = [text], next, rounds = 0; (next = waiting.pop()) !== undefined; rounds++) {
    if (rounds + waiting.length > MOST_ALTERNATIVES * 2) return [UNKNOWN];
    const match = /\{([^{}]*)\}/.exec(next);
    if (!match) done.push(next);
    else {
      const [before, after] = [next.slice(0, match.index), next.slice(match.index + match[0].length)];
      const inner = match[1] ?? "";
      const choices = /^\w+\.\.\w+$/.test(inner) ? inner.split("..") : inner.split(",");
      waiting.push(...choices.reverse().map((choice) => before + choice + after));
    }
  }
  return done;
}

function valueOf(part: WordPart, lookup: Lookup): string {
  switch (part.type) {
    case "DoubleQuoted":
    case "LocaleString":
      return textOf(part.parts, lookup);
    case "SimpleExpansion":
      return lookup(part.text.slice(1));
    case "ParameterExpansion": {
      const ending = /^\$\{\w+%(\.\w+)\}$/.exec(part.text)?.[1];
      const value = lookup(part.parameter);
      if (ending && value.endsWith(ending)) return value.slice(0, -ending.length);
      return part.operation || part.prefix || part.index ? UNKNOWN : value;
    }
    case "CommandExpansion":
      return lookup(KNOWN_OUTPUT.find(([pattern]) => pattern.test(part.text))?.[1] ?? "");
    case "ArithmeticExpansion":
      return "0";
    case "ProcessSubstitution":
      return "/dev/fd/63";
    case "ExtendedGlob":
      return "*";
    case "BraceExpansion":
      return part.text;
    default:
      return part.value;
  }
}

export function textOf(parts: readonly WordPart[], lookup: Lookup): string {
  return parts.map((part) => valueOf(part, lookup)).join("");
}

function withHome(text: string, word: Word, lookup: Lookup): string {
  return /^~(?:\/|$)/.test(word.text) ? lookup("HOME") + text.slice(1) : text;
}

/** A word where the shell doesn't split it, as in an assignment. */
export function wordText(word: Word, lookup: Lookup): string {
  return withHome(word.parts ? textOf(word.parts, lookup) : word.value, word, lookup);
}

/** The arguments that a word becomes. Wildcards stay as they are. */
export function expand(word: Word, lookup: Lookup): string[] {
  if (!word.parts) return [wordText(word, lookup)];
  let texts = [""];
  for (const part of word.parts) {
    let values = [valueOf(part, lookup)];
    if (part.type === "BraceExpansion")
      values = expandBraces(part.text.replace(/["'\\]/g, "")).map((text) =>
        text.replace(/[$`][^/]*/g, UNKNOWN),
      );
    else if (part.type === "SimpleExpansion" || part.type === "ParameterExpansion")
      values = values.map((text) => text.replace(/\s+/g, BREAK));
    if (texts.length * values.length > MOST_ALTERNATIVES) values = [UNKNOWN];
    texts = texts.flatMap((text) => values.map((value) => text + value));
  }
  const words = texts.flatMap((text) => withHome(text, word, lookup).split(BREAK));
  return /["']/.test(word.text) ? words : words.filter((text) => text !== "");
}

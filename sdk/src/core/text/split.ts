import { lazy } from "./memo.ts";

const NON_ASCII = /[^\0-\x7f]/;
const invisiblePattern = lazy(() => /\p{Default_Ignorable_Code_Point}/gu);
/** Unicode normalisation takes quadratic time on a pile of marks, and no language has more than a few. */
const piledMarksPattern = lazy(() => /([\p{M}\uff9e\uff9f]{16})[\p{M}\uff9e\uff9f]+/gu);
const wordPattern = lazy(() => /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
// The last part keeps the plural of an abbreviation whole: `listURLs`.
const camelJointPattern = lazy(
  () => /(?<=[\p{Ll}\p{N}\p{Lo}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})(?!\p{Lu}s(?!\p{Ll}))/u,
);
// Patterns with Unicode properties take a millisecond to build, which ASCII text is spared.
const ASCII_WORD = /[A-Za-z0-9]+/g;
const ASCII_JOINT = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])(?![A-Z]s(?![a-z]))/;
const ACCENT = /[\u0300-\u036f]/g;

// Korean has spaces, but joins its particles to the word, so it is read like the others.
const UNSPACED_LETTER = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
let unspacedRun: RegExp | undefined;

export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text);
}

/** One spelling for text that looks the same: full-width letters, ligatures, invisible characters. */
export function normalise(text: string): string {
  return isAscii(text)
    ? text
    : text.replace(invisiblePattern(), "").replace(piledMarksPattern(), "$1").normalize("NFKC");
}

/** The runs of letters and digits in normalised text, in their own letter case. */
export function letterRuns(text: string): string[] {
  return text.match(isAscii(text) ? ASCII_WORD : wordPattern()) ?? [];
}

/** `getHTTPStatus` gives `get`, `http`, `status`. */
export function camelParts(run: string): string[] {
  const lower = run.toLowerCase();
  if (lower.slice(1) === run.slice(1)) return [lower];
  return run.split(isAscii(run) ? ASCII_JOINT : camelJointPattern()).map((part) => part.toLowerCase());
}

/** For a lower-case word: `café` gives `cafe`. Marks that are vowels, as in Hindi or Thai, stay. */
export function withoutAccents(word: string): string {
  if (isAscii(word)) return word;
  const bare = word.normalize("NFD").replace(ACCENT, "").normalize("NFC");
  return bare.replaceAll("ß", "ss").replaceAll("ς", "σ");
}

export interface ScriptRun {
  text: string;
  /** In a script that doesn't show where its words end, such as Chinese or Thai. */
  unspaced: boolean;
}

export function scriptRuns(word: string): ScriptRun[] {
  if (isAscii(word)) return [{ text: word, unspaced: false }];
  unspacedRun ??= new RegExp(`([${UNSPACED_LETTER}]+)`, "u");
  return word
    .split(unspacedRun)
    .map((text, index) => ({ text, unspaced: index % 2 === 1 }))
    .filter(({ text }) => text !== "");
}

/** Overlapping pairs of characters, which stand in for words in an unspaced script. */
export function characterPairs(text: string): string[] {
  const characters = [...text];
  if (characters.length === 1) return characters;
  return characters.slice(1).map((character, index) => characters[index] + character);
}

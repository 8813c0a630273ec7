import { camelParts, isAscii, letterRuns, normalise, scriptRuns, withoutAccents } from "./split.ts";

const LONGEST_WORD = 64;
const EMOJI = /\p{Regional_Indicator}{2}|\p{Extended_Pictographic}/gu;

function plain(lower: string): string {
  const bare = withoutAccents(lower);
  if (bare.length <= LONGEST_WORD) return bare;
  const cut = bare.slice(0, LONGEST_WORD);
  return cut.isWellFormed() ? cut : cut.slice(0, -1);
}

/** In a script without spaces, each character counts as a word. */
function wordsOf(text: string): string[] {
  if (isAscii(text)) return letterRuns(text);
  return letterRuns(normalise(text))
    .flatMap(scriptRuns)
    .flatMap((run) => (run.unspaced ? [...run.text] : run.text))
    .filter((word) => withoutAccents(word) !== "");
}

function emojiOf(text: string): string[] {
  return isAscii(text) ? [] : (text.match(EMOJI) ?? []);
}

/** One word of a text, or one part of a word. */
export interface Token {
  term: string;
  /** The earlier tokens that it directly follows: `call` in `issueRefund call` follows a part and the whole. */
  after: number[];
}

/** Terms that must follow one another. */
export type Phrase = string[];

export function tokensOf(text: string): Token[] {
  const tokens = emojiOf(text).map((term): Token => ({ term, after: [] }));
  const add = (lower: string, after: number[]): number => tokens.push({ term: plain(lower), after }) - 1;
  let before: number[] = [];
  for (const word of wordsOf(text)) {
    const lower = word.toLowerCase();
    const whole = add(lower, before);
    const parts = lower === word ? [] : camelParts(word);
    if (parts.length > 1) {
      for (const part of parts) before = [add(part, before)];
      before = [...before, whole];
    } else before = [whole];
  }
  return tokens;
}

/**
 * The ways to match what was typed, each a list of phrases that must all be there: with the words whole, so that
 * `GitHub` finds `github`, and in parts, so that `issueRefund` finds `issue_refund`. None for mere punctuation.
 */
export function readingsOf(typed: string): Phrase[][] {
  const words = wordsOf(typed);
  const whole = words.map((word) => word.toLowerCase());
  const parts = words.flatMap(camelParts);
  return (parts.length > whole.length ? [whole, parts] : [whole])
    .map((reading) => [...emojiOf(typed).map((emoji) => [emoji]), reading.map(plain)])
    .map((phrases) => phrases.filter((phrase) => phrase.length > 0))
    .filter((phrases) => phrases.length > 0);
}

/** With `isPrefix`, the phrase's last term need only begin a token. */
export function hasPhrase(tokens: readonly Token[], phrase: Phrase, isPrefix: boolean): boolean {
  let reached: boolean[] = [];
  for (const [at, wanted] of phrase.entries()) {
    const isOpen = isPrefix && at === phrase.length - 1;
    const before = reached;
    reached = tokens.map(
      ({ term, after }) =>
        (isOpen ? term.startsWith(wanted) : term === wanted) && (at === 0 || after.some((n) => before[n])),
    );
  }
  return reached.includes(true);
}

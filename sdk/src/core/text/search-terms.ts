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

/** The terms under which a text can be found, some maybe twice: its words, and each two that are neighbours. */
export function indexTerms(text: string): string[] {
  const terms = emojiOf(text);
  let before: string[] = [];
  for (const word of wordsOf(text)) {
    const lower = word.toLowerCase();
    const whole = plain(lower);
    const parts = lower === word ? [] : camelParts(word).map(plain);
    terms.push(whole);
    for (const last of before) terms.push(`${last} ${whole}`);
    if (parts.length > 1) {
      for (const part of parts) {
        terms.push(part);
        for (const last of before) terms.push(`${last} ${part}`);
        before = [part];
      }
      before.push(whole);
    } else before = [whole];
  }
  return terms;
}

/**
 * The ways to match a phrase, each a list of terms that a text must all have: with the words whole, so that
 * `GitHub` finds `github`, and in parts, so that `issueRefund` finds `issue_refund`. None for mere punctuation.
 */
export function phraseTerms(phrase: string): string[][] {
  const words = wordsOf(phrase);
  const whole = words.map((word) => word.toLowerCase());
  const parts = words.flatMap(camelParts);
  return (parts.length > whole.length ? [whole, parts] : [whole])
    .map((reading) => reading.map(plain))
    .map((all) => (all.length === 1 ? all : all.slice(1).map((word, index) => `${all[index]} ${word}`)))
    .map((terms) => [...emojiOf(phrase), ...terms])
    .filter((terms) => terms.length > 0);
}

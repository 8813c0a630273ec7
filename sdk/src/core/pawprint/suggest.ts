import { distance } from "fastest-levenshtein";

/** The known word that `word` is most likely a misspelling of. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  const plain = lettersOf(word);
  let best: string | undefined;
  let bestDistance = plain.length < 5 ? 2 : 3;
  for (const candidate of known) {
    const edits = editsBetween(plain, lettersOf(candidate));
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** The nearest known word, or else all of them. */
export function suggestFrom(word: string, known: readonly string[]): string {
  const match = nearest(word, known);
  return match === undefined ? `Use one of: ${known.join(", ")}.` : didYouMean(match);
}

export function didYouMean(word: string): string {
  return `Did you mean "${word}"?`;
}

/** Two letters that changed places are one slip of the fingers. */
export function editsBetween(a: string, b: string): number {
  let edits = distance(a, b);
  let swaps = 0;
  // Over four edits are more than two slips, however many of them are swaps.
  for (let at = 1; at < a.length && edits >= 2 && edits <= 4; at++) {
    const pair = a.charAt(at) + a.charAt(at - 1);
    if (!b.includes(pair)) continue;
    const swapped = a.slice(0, at - 1) + pair + a.slice(at + 1);
    if (distance(swapped, b) === edits - 2) [a, edits, swaps] = [swapped, edits - 2, swaps + 1];
  }
  return edits + swaps;
}

function lettersOf(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, "");
}

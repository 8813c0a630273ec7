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
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join() === [...b].sort().join() ? 1 : edits;
}

function lettersOf(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, "");
}

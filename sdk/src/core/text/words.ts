import { negations, stopWords, withoutContractions, wordRoot } from "./english.ts";
import { memoise } from "./memo.ts";
import { camelParts, characterPairs, letterRuns, normalise, scriptRuns, withoutAccents } from "./split.ts";

/** The lower-case words of a name: `deleteCustomer` and `Delete customer` give the same two. */
export function nameWords(name: string): string[] {
  return letterRuns(normalise(name)).flatMap(camelParts);
}

const HAN = /\p{sc=Han}/gu;

/** Chinese characters carry meaning one by one, and other words may come between them. */
function unspacedUnits(text: string): string[] {
  return text.match(HAN) ?? characterPairs(text);
}

const wordUnits = memoise((word): string[] => {
  if (negations().has(word)) return ["not"];
  return scriptRuns(withoutAccents(word)).flatMap(({ text, unspaced }) =>
    unspaced ? unspacedUnits(text) : wordRoot(text),
  );
});

const phraseUnits = memoise((phrase): string[] => {
  const words = nameWords(withoutContractions(phrase));
  const meaningful = words.filter((word) => !stopWords().has(word));
  return (meaningful.length > 0 ? meaningful : words).flatMap(wordUnits);
});

// One goal is compared with each of a Pawprint's phrases in turn.
let lastGoal = { text: "", units: new Set<string>() };

function goalUnits(text: string): Set<string> {
  if (text === lastGoal.text) return lastGoal.units;
  const units = new Set<string>();
  for (const run of letterRuns(withoutContractions(normalise(text)))) {
    // Whole as well as in parts, so that `PayPal` has the word `paypal`.
    for (const word of new Set([run.toLowerCase(), ...camelParts(run)])) {
      for (const unit of wordUnits(word)) units.add(unit);
      for (const { text, unspaced } of scriptRuns(word)) {
        if (unspaced) for (const unit of [...text, ...characterPairs(text)]) units.add(unit);
      }
    }
  }
  lastGoal = { text, units };
  return units;
}

/**
 * Whether the goal has all of the phrase's meaningful words, in any form and order.
 * A phrase of nothing but stop words needs all of those; one with no word at all matches nothing.
 */
export function matchesPhrase(goal: string, phrase: string): boolean {
  const wanted = phraseUnits(phrase);
  if (wanted.length === 0) return false;
  const present = goalUnits(goal);
  return wanted.every((unit) => present.has(unit));
}

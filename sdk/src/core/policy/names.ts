import { memoise } from "../text/memo.ts";
import { nameWords } from "../text/words.ts";

/**
 * Equal for names that match. The words are joined without a separator, since letter case must not count and
 * case alone decides where `GitHubSync` or `githubSync` splits.
 */
export const nameKey: (name: string) => string = memoise((name) => {
  return nameWords(name).join("");
});

/** Whether two spellings of a name also part it into the same words, which wildcards and risk go by. */
export function haveSameWords(one: string, other: string): boolean {
  return one === other || nameWords(one).join() === nameWords(other).join();
}

export function isWildcard(name: string): boolean {
  return name.includes("*");
}

/** The keys of the parts between a pattern's stars. A name without a star has one part. */
export function patternParts(pattern: string): string[] {
  return pattern.split(/\*+/).map(nameKey);
}

/** Whether a pattern has no word of its own, and so matches everything. */
export function isBare(parts: readonly string[]): boolean {
  return parts.every((part) => part === "");
}

/** Whether a name's words fit a pattern, in which a star stands for any number of whole words. */
export function fitsPattern(parts: readonly string[], words: readonly string[]): boolean {
  const key = words.join("");
  if (parts.length === 1) return parts[0] === key;

  let offset = 0;
  const edges = new Set([0, ...words.map((word) => (offset += word.length))]);
  let from = 0;
  // Taking the earliest fit of each part leaves the most room for the rest, so nothing is tried twice.
  return parts.every((part, index) => {
    const starts = index === 0 ? [0] : index === parts.length - 1 ? [key.length - part.length] : [...edges];
    const start = starts.find(
      (at) => at >= from && edges.has(at) && edges.has(at + part.length) && key.startsWith(part, at),
    );
    if (start !== undefined) from = start + part.length;
    return start !== undefined;
  });
}

export function matchesName(pattern: string, name: string): boolean {
  return fitsPattern(patternParts(pattern), nameWords(name));
}

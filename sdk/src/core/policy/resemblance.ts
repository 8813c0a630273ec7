import { CHANGES, DESTROYS, READS } from "../classify/tables/verbs.ts";
import { editsBetween } from "../pawprint/suggest.ts";
import { wordRoot } from "../text/english.ts";
import { memoise, wordSet } from "../text/memo.ts";
import { withoutAccents } from "../text/split.ts";
import { nameWords } from "../text/words.ts";
import { isBare, isWildcard, patternParts } from "./names.ts";

// Whether what someone wrote was meant as a name that it doesn't match.

interface Word {
  text: string;
  /** The same for `policy` and `policies`. */
  root: string;
}

/** Cyrillic and Greek letters that look like Latin ones, in either case, and the Latin ones. */
const LOOK_ALIKES = "авсԁеһніјкӏморԛѕтԝхуαβεζηικμνορτυχı";
const LATIN = "abcdehhijklmopqstwxyabezhikmvoptuxi";
const ARTICLES = new Set(["a", "an", "the"]);
const verbs = wordSet(`${DESTROYS} ${CHANGES} ${READS} ban book buy charge pay refund sell ship`);
/** From this length on, two slips still leave a word recognisable. */
const LONG = 6;
/** The shortest start of a word that stands for it, as `del` does for `delete`. */
const SHORTEST_ABBREVIATION = 3;

/** What parts the names of a list that YAML read as one item, or ends the name in `Bash(rm:*)` and `wipe# no`. */
const LIST_MARKS = /[,;|，、(){}–—•·#]|\/\/| - /;
/** The wildcards of regular expressions and SQL, look-alike stars, and a name that stops at a separator. */
const OTHER_WILDCARDS = /[%?＊∗]|\.\+|_$/g;
const NAMESPACE_END = /(?<=.)(?:__|[./:])(?=.)/g;
/** A caller chooses the name, so its length must not square the work. */
const MOST_NAMESPACES = 3;

/** Prepares a name or a pattern from a rule, to be compared with many capabilities. */
export function resemblanceTo(written: string): (capability: string) => boolean {
  const readings = readingsOf(written).map(testFor);
  const unqualified = tailsOf(written)
    .filter((tail) => !tail.startsWith("*"))
    .map(testFor);
  // `delete_repo` and `mcp__github` both resemble `mcp__github__delete_repo`. Another server's tool doesn't.
  return (capability) =>
    unqualified.some((test) => test(capability)) ||
    formsOf(capability).some((form) => readings.some((test) => test(form)));
}

/** For a field or a value, which has no patterns and no namespace. The right spelling counts too. */
export function isNearly(written: string, known: string): boolean {
  return areNear(wordsOf(written), wordsOf(known));
}

/** Whether one is the start of the other, as with `prod` and `production`. */
export function isAbbreviation(one: string, other: string): boolean {
  const length = Math.min(one.length, other.length);
  return length >= SHORTEST_ABBREVIATION && one.slice(0, length) === other.slice(0, length);
}

/** The name without its first namespace, without its first two, and so on. */
function tailsOf(name: string): string[] {
  return [...name.matchAll(NAMESPACE_END)]
    .slice(-MOST_NAMESPACES)
    .map((end) => name.slice(end.index + end[0].length));
}

/** The name, its tails and its namespace. */
const formsOf = memoise((capability) => {
  const tails = tailsOf(capability);
  const own = tails.at(-1);
  return own ? [capability, ...tails, capability.slice(0, -own.length)] : [capability];
});

function readingsOf(written: string): string[] {
  const items = written.split(LIST_MARKS);
  // A phrase has spaces too, so only a piece of several words is taken for a name of its own.
  const spaced = items.flatMap((item) => item.split(/\s+/)).filter((piece) => nameWords(piece).length > 1);
  const readings = [written, ...items, ...spaced].map((each) => each.trim().replace(OTHER_WILDCARDS, "*"));
  return [...new Set(readings)].filter((each) => !isBare(patternParts(each)));
}

function testFor(written: string): (name: string) => boolean {
  if (!isWildcard(written)) return (name) => isNearly(written, name);
  const parts = written.split(/\*+/).map(patternWordsOf);
  // Elsewhere a star stands for any letters, which is what `del*` expects.
  const splitsWord = /[\p{L}\p{N}]\*|\*[\p{L}\p{N}]/u.test(written);
  const letters = parts.map(lettersOf);
  return (name) => {
    const words = patternWordsOf(name);
    const text = lettersOf(words);
    // `deletecustomer` doesn't show where its words end, whereas `listen` is too short to hold a second one.
    const isRunTogether = words.length === 1 && text.length >= letters.join("").length + 3;
    return fitsNearly(parts, words) || ((splitsWord || isRunTogether) && fitsLetters(letters, text));
  };
}

const wordsOf = memoise((name): Word[] =>
  nameWords(name)
    .map((word) =>
      withoutAccents(word).replace(/[^\0-\x7f]/g, (each) => LATIN[LOOK_ALIKES.indexOf(each)] ?? each),
    )
    .map((text) => ({ text, root: wordRoot(text) })),
);

/** A pattern meets every tool with one word, so only a plural is the same word: `*_production` leaves `list_products` alone. */
const patternWordsOf = memoise((name): Word[] =>
  wordsOf(name).map(({ text }) => ({ text, root: singular(text) })),
);

function singular(letters: string): string {
  return letters.replace(/(?<=..)ies$/, "y").replace(/(?<=(?:[sx]|[cs]h))es$|(?<=.[^s])s$/, "");
}

function lettersOf(words: readonly Word[]): string {
  return words.reduce((letters, { text }) => letters + text, "");
}

/** Only the words that differ are compared, so that a long name allows no more slips than a short one. */
function areNear(written: readonly Word[], name: readonly Word[]): boolean {
  const shorter = Math.min(written.length, name.length);
  let [lead, tail] = [0, 0];
  while (lead < shorter && written[lead]?.root === name[lead]?.root) lead++;
  while (lead + tail < shorter && written.at(-1 - tail)?.root === name.at(-1 - tail)?.root) tail++;
  const one = written.slice(lead, written.length - tail);
  const other = name.slice(lead, name.length - tail);
  if (one.length + other.length === 0) return shorter > 0;
  if (isSlip(one, other, lead, tail)) return true;
  return one.length + other.length > 2 && hasAll(one, other) && hasAll(other, one);
}

/** In any order, and articles aside: `refund_issue` and `issue_a_refund`. */
function hasAll(words: readonly Word[], wanted: readonly Word[]): boolean {
  return wanted.every(({ text, root }) => ARTICLES.has(text) || words.some((word) => word.root === root));
}

/** `lead` and `tail` count the words that are the same before and after these. */
function isSlip(one: readonly Word[], other: readonly Word[], lead: number, tail: number): boolean {
  const hasMoreWords = lead + tail > 0;
  const [written, meant] = [lettersOf(one), lettersOf(other)];
  if (written === meant) return true;
  if (!written || !meant) {
    const extra = written + meant;
    return hasMoreWords && (extra.length === 1 || ARTICLES.has(extra));
  }
  const length = Math.max(written.length, meant.length);
  // `plan_a` and `plan_b`, or `v1` and `v2`, are told apart on purpose.
  if (length === 1 || written.replace(/\d+/g, "#") === meant.replace(/\d+/g, "#")) return false;
  if (hasMoreWords && one.length + other.length === 2 && isAbbreviation(written, meant)) return true;
  if (Math.abs(written.length - meant.length) > 3) return false;
  // Related words mostly differ at the start, as `get` and `set` or `lock` and `unlock` do. Slips seldom do.
  const startsAlike = written[0] === meant[0];
  const isVerb = verbs().has(written) && (lead === 0 || verbs().has(meant));
  if (isVerb) return startsAlike && editsBetween(written, meant) <= 1;
  const allowed = length >= LONG && (startsAlike || Math.min(one.length, other.length) > 1) ? 2 : 1;
  // A plural comes on top of a slip: `usrs` for `user`.
  return (
    editsBetween(written, meant) <= allowed || editsBetween(singular(written), singular(meant)) <= allowed
  );
}

/** As `fitsPattern`, with each part near some words instead of equal to them. */
function fitsNearly(parts: readonly Word[][], words: readonly Word[]): boolean {
  let from = 0;
  return parts.every((part, index) => {
    if (part.length === 0) return true;
    const isLast = index === parts.length - 1;
    for (let end = isLast ? words.length : from + 1; end <= words.length; end++) {
      for (let start = Math.max(from, end - part.length - 1); start < end; start++) {
        if ((index > 0 || start === 0) && areNear(part, words.slice(start, end))) {
          from = end;
          return true;
        }
      }
    }
    return false;
  });
}

function fitsLetters(parts: readonly string[], text: string): boolean {
  let from = 0;
  return parts.every((part, index) => {
    const start = index === parts.length - 1 ? text.length - part.length : text.indexOf(part, from);
    const fits = start >= from && (index > 0 || start === 0) && text.startsWith(part, start);
    from = start + part.length;
    return fits;
  });
}

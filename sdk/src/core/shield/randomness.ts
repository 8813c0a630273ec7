import { lazy } from "../text/memo.ts";

const LONGEST_READ = 80;
const SHORTEST = 8;
const HEX = /^(?=.*\d)(?=.*[a-f])(?:[\da-f]-?){16}/i;
/** Four neighbours in five are odd in random letters and digits, and about one in six in a name. */
const LEAST_ODD_SHARE = 0.42;
/** Where a value is known to be no code, as between quotes. Random letters of one case fall short of the above. */
export const LEAST_ODD_SHARE_OF_DATA = 0.3;
const LEAST_ODD = 4;

/** For each letter from a to z, those that often follow it in a word. */
const FOLLOWERS =
  "bcdgiklmnprstuvwxy aeijloruy acehiklortuy adeiorsuy acdefglmnpqrstvwxy aefilortu aehilnorsu aeiortu " +
  "abcdefglmnoprstvxz aeosu aeis adeilostuy abeimopsu acdefgiknostuvy abcdfgiklmnoprstuvw aehiloprstu u " +
  "acdegikmnorstuvy acehikopstuwy aehiloprstuy abcdegilmnprst aeio aehinor pt eps aei";

const commonPairs = lazy(() => {
  const pairs = new Uint8Array(26 * 26);
  FOLLOWERS.split(" ").forEach((letters, first) => {
    for (const letter of letters) pairs[first * 26 + placeOf(letter.charCodeAt(0))] = 1;
  });
  return pairs;
});

type Class = "lower" | "upper" | "digit" | "sign" | "break";

function placeOf(letter: number): number {
  return (letter | 32) - 97;
}

function classOf(character: string): Class {
  if (character >= "a" && character <= "z") return "lower";
  if (character >= "A" && character <= "Z") return "upper";
  if (character >= "0" && character <= "9") return "digit";
  return "!@#%^*+".includes(character) ? "sign" : "break";
}

/** Whether a value reads as generated, where a name such as `sha256Digest` reads as words. */
export function isRandom(value: string, leastShare = LEAST_ODD_SHARE): boolean {
  if (value.length < SHORTEST) return false;
  const head = value.slice(0, LONGEST_READ);
  let [pairs, odd] = [0, 0];
  let last = classOf(head.charAt(0));
  for (let at = 1; at < head.length; at++) {
    const [before, now] = [last, (last = classOf(head.charAt(at)))];
    if (before === "break" || now === "break" || (before === now && (now === "digit" || now === "sign")))
      continue;
    pairs++;
    const isInWord = before === now || (before === "upper" && now === "lower");
    if (!isInWord || !commonPairs()[placeOf(head.charCodeAt(at - 1)) * 26 + placeOf(head.charCodeAt(at))])
      odd++;
  }
  return (odd >= LEAST_ODD && odd >= pairs * leastShare) || HEX.test(head);
}

// JSON's size says little about its cost: a megabyte of `{}` takes 21 MB once it is parsed, and a megabyte of text takes one.
import { refuse } from "./errors.ts";

/** The most that one text from outside may weigh. It fits 8 MB of ordinary records, or two arguments of the worst shape. */
export const MAX_WEIGHT = 64 * 2 ** 20;

const [QUOTE, BACKSLASH, SPACE] = [0x22, 0x5c, 0x20];
const COSTS = new Uint8Array(256);
for (const [mark, cost] of Object.entries({ "{": 64, "[": 64, ":": 32, ",": 16 }))
  COSTS[mark.charCodeAt(0)] = cost;

/** About how many bytes of heap this JSON, or these lines of it, would take once parsed. */
export function weigh(json: Uint8Array | string): number {
  const bytes = typeof json === "string" ? Buffer.from(json) : json;
  let weight = bytes.length;
  let inString = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === QUOTE) inString = !inString;
    else if (!inString) weight += COSTS[byte] as number;
    else if (byte === BACKSLASH && (bytes[at + 1] as number) >= SPACE) at++;
    // One broken line must not hide the weight of the next.
    else if (byte < SPACE) inString = false;
  }
  return weight;
}

/** Its weight, unless it is too heavy to parse at all. */
export function requireParsable(json: Uint8Array | string, subject: string): number {
  const weight = weigh(json);
  return weight > MAX_WEIGHT
    ? refuse("body_too_large", `${subject} holds too many objects, lists and fields. Send fewer at a time.`)
    : weight;
}

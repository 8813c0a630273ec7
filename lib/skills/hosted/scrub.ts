// A service may repeat a credential in its reply: whole or cut, escaped, or in base64 or hex.
import { placeholder } from "@/sdk/src/core/shield/spans.ts";

const MASK = placeholder("secret", "credential");
/**
 * A cut secret is found by its blocks of this many bytes. They lie end to end: if any stretch would do, an agent could
 * have its guesses echoed, and learn one more character from each that came back masked.
 */
const BLOCK = 12;
const IN_A_TOKEN = /[\w+/=.~-]/;
/** Shorter texts turn up anywhere by chance. */
const SHORTEST = 4;
/** As in a URL, inside JSON, inside HTML, inside JSON. */
const MOST_LAYERS = 4;

const ESCAPE =
  /(?:%|\\u00|\\x)([\da-f]{2})|&#x([\da-f]{1,6});|&#(\d{1,7});|&([a-z]{2,6});|\\([^a-z\d])|\\[rn]|[\r\n]/gi;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", sol: "/" };

/** A reading of the reply. `starts` has the place in the reply of each of its characters, and of its end. */
interface Reading {
  text: string;
  starts: Uint32Array;
}

/** Letter case, the two alphabets of base64 and a form's `+` for a space make no difference. */
function fold(text: string): string {
  return text
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    .replace(/[- ]/g, "+")
    .replaceAll("_", "/");
}

/** Each spelling of the secret, with the length that a block has in it. */
function formsOf(secret: string): [form: string, block: number][] {
  const bytes = Buffer.from(secret);
  // Inside a longer text, base64 depends on where the secret starts, and its two ends on the neighbours.
  const base64 = [0, 1, 2].map((shift): [string, number] => [
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString("base64")
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
    (BLOCK * 4) / 3,
  ]);
  return [[secret, BLOCK], [bytes.toString("hex"), BLOCK * 2], ...base64];
}

/** A text to look for, and how far a cut secret can reach on either side of it. */
interface Trace {
  text: string;
  before: number;
  after: number;
}

function tracesOf(secret: string, inBlocks: boolean): Trace[] {
  return formsOf(secret).flatMap(([form, block]) => {
    const size = inBlocks ? Math.min(block, form.length) : form.length;
    return Array.from({ length: Math.ceil(form.length / size) }, (_, index) => {
      const at = Math.min(index * size, form.length - size);
      const [before, after] = [Math.min(at, size), Math.min(form.length - at - size, size)];
      return { text: fold(form.slice(at, at + size)), before, after };
    });
  });
}

/** Undoes one layer of escapes, and joins lines, which base64 is often broken into. */
function unescape({ text, starts }: Reading): Reading {
  const next = new Uint32Array(starts.length);
  let [read, written] = [0, 0];
  const copyUpTo = (end: number): void => {
    while (read < end) next[written++] = starts[read++] ?? 0;
  };
  const plain = text.replace(ESCAPE, (whole: string, ...groups: unknown[]) => {
    const [byte, hex, decimal, entity, literal] = groups as (string | undefined)[];
    const at = groups[5] as number;
    const code = decimal ? Number(decimal) : parseInt(byte ?? hex ?? "", 16);
    const named = entity && (Object.hasOwn(ENTITIES, entity) ? ENTITIES[entity] : whole);
    const character = Number.isNaN(code) ? (named ?? literal ?? "") : String.fromCharCode(code);
    copyUpTo(at + character.length);
    read = at + whole.length;
    return character;
  });
  copyUpTo(starts.length);
  return { text: plain, starts: next.subarray(0, written) };
}

/** A hash of three characters, so that nearly every place of a long reply is passed over at once. */
function openingAt(text: string, at: number): number {
  return ((text.charCodeAt(at) << 10) ^ (text.charCodeAt(at + 1) << 5) ^ text.charCodeAt(at + 2)) & 0xffff;
}

/** The text with the secrets masked. The first is found in part too, and the others only whole. */
export function scrub(text: string, secrets: readonly string[]): string {
  const byOpening = new Map<number, Trace[]>();
  for (const [place, secret] of [...new Set(secrets)].entries()) {
    for (const trace of secret.length < SHORTEST ? [] : tracesOf(secret, place === 0)) {
      const opening = openingAt(trace.text, 0);
      byOpening.set(opening, [...(byOpening.get(opening) ?? []), trace]);
    }
  }

  const hidden = new Uint8Array(text.length + 1);
  let reading: Reading = { text, starts: new Uint32Array(text.length + 1).map((_, index) => index) };
  for (let layer = 0; layer <= MOST_LAYERS; layer++) {
    const { text: plain, starts } = reading;
    const folded = fold(plain);
    for (let at = 0; at < folded.length; at++) {
      const traces = byOpening.get(openingAt(folded, at));
      if (!traces) continue;
      for (const { text: trace, before, after } of traces) {
        if (!folded.startsWith(trace, at)) continue;
        // By the kind of character alone, so that the mask's extent says nothing of the secret.
        let [from, to] = [at, at + trace.length];
        while (from > at - before && IN_A_TOKEN.test(plain.charAt(from - 1))) from--;
        while (to < at + trace.length + after && IN_A_TOKEN.test(plain.charAt(to))) to++;
        hidden.fill(1, starts[from], starts[to]);
      }
    }
    reading = unescape(reading);
    if (reading.text.length === folded.length) break;
  }

  let [shown, from] = ["", 0];
  for (let at = hidden.indexOf(1); at !== -1; at = hidden.indexOf(1, from)) {
    shown += text.slice(from, at) + MASK;
    from = hidden.indexOf(0, at);
  }
  return shown + text.slice(from);
}

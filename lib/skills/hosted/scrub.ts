// A service may repeat a credential in its reply: whole or cut, escaped, or in base64 or hex.

const MASK = "[secret:credential]";
/** Any stretch of a secret that is this long is masked, so a cut one is found too. */
const STRETCH = 16;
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

function formsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  // Inside a longer text, base64 depends on where the secret starts, and its two ends on the neighbours.
  const base64 = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString("base64")
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  return [secret, bytes.toString("hex"), ...base64];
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

/** A hash of three characters, which spares cutting a stretch out at nearly every place of a long reply. */
function openingAt(text: string, at: number): number {
  return ((text.charCodeAt(at) << 10) ^ (text.charCodeAt(at + 1) << 5) ^ text.charCodeAt(at + 2)) & 0xffff;
}

/** The text with every trace of the secrets masked, in time that grows with its length alone. */
export function scrub(text: string, secrets: readonly string[]): string {
  const forms = secrets
    .filter(({ length }) => length >= SHORTEST)
    .flatMap(formsOf)
    .map(fold);
  if (forms.length === 0) return text;
  const short = forms.filter(({ length }) => length < STRETCH);
  const stretches = new Set<string>();
  for (const form of forms)
    for (let at = 0; at + STRETCH <= form.length; at++) stretches.add(form.slice(at, at + STRETCH));
  const openings = new Uint8Array(1 << 16);
  for (const stretch of stretches) openings[openingAt(stretch, 0)] = 1;

  const hidden = new Uint8Array(text.length + 1);
  let reading: Reading = { text, starts: new Uint32Array(text.length + 1).map((_, index) => index) };
  for (let layer = 0; layer <= MOST_LAYERS; layer++) {
    const { starts } = reading;
    const folded = fold(reading.text);
    const hide = (at: number, length: number): unknown => hidden.fill(1, starts[at], starts[at + length]);
    for (let at = 0; at + STRETCH <= folded.length; at++)
      if (openings[openingAt(folded, at)] && stretches.has(folded.slice(at, at + STRETCH))) hide(at, STRETCH);
    for (const form of short)
      for (let at = folded.indexOf(form); at !== -1; at = folded.indexOf(form, at + 1)) hide(at, form.length);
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

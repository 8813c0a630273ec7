import { setField, type Json, type JsonObject } from "../json.ts";
import { isCardSized } from "./cards.ts";
import { jsonBytes, startWithin } from "./json-size.ts";
import { fieldNames, isOpaque, isPlain } from "./objects.ts";
import { holdsNoSecret } from "./request-masker.ts";
import { keyAllocator } from "./rewrite.ts";
import type { Shield } from "./secrets.ts";
import { CUT, placeholder } from "./spans.ts";
import type { TextMasker } from "./text-masker.ts";

const MOST_DEPTH = 32;
/** Under 64,000 by enough for the last member and for a note of the cut at each level. */
const MOST_BYTES = 62_000;
/** Masking can shrink much text to little, so the reading has a limit of its own. */
const MOST_CHARACTERS_READ = 1_000_000;
const LONGEST_KEY = 256;
/** How far past a cut the text is read, so that a secret lying across the cut is seen whole. */
const OVERLAP = 8192;
const HALF_PLACEHOLDER = /\[[a-z0-9_:]{0,50}$/;
const BIGINT_BITS = 4096;

class Recorder {
  exact = true;
  #bytesLeft = MOST_BYTES;
  #readingLeft = MOST_CHARACTERS_READ;
  readonly #ancestors: object[] = [];
  readonly #shield: Shield;
  readonly #masker: TextMasker;
  readonly #overlap: number;

  constructor(shield: Shield, known: readonly string[]) {
    this.#shield = shield;
    this.#masker = shield.outcomeMasker(known);
    // In a URL, a known value can be three times as long.
    this.#overlap = known.reduce((longest, value) => Math.max(longest, value.length * 3), OVERLAP);
  }

  record(value: unknown, field: string): Json {
    if (typeof value === "string") return this.#string(value, field);
    if (typeof value === "number" && isCardSized(value)) {
      const masked = this.#masker.text(String(value), field);
      return this.#spend(masked === String(value) ? value : masked);
    }
    if (value === null || typeof value === "boolean" || Number.isFinite(value))
      return this.#spend(value as Json);
    if (typeof value === "object") return this.#nested(value, field);
    this.exact = false;
    if (value === undefined) return this.#spend(null);
    if (typeof value === "function") return this.#spend("[function]");
    if (typeof value === "bigint" && BigInt.asIntN(BIGINT_BITS, value) !== value)
      return this.#spend("[bigint]");
    return this.#string(String(value), field);
  }

  #spend<T extends Json>(scalar: T): T {
    this.#bytesLeft -= typeof scalar === "string" ? jsonBytes(scalar) + 2 : String(scalar).length;
    return scalar;
  }

  #note(what: string): string {
    this.exact = false;
    return this.#spend(`[${what}]`);
  }

  get #full(): boolean {
    return this.#bytesLeft <= 0 || this.#readingLeft <= 0;
  }

  #string(text: string, field: string): string {
    const room = Math.max(0, this.#bytesLeft);
    // A string that must be cut takes half of the room, so that the fields after it are recorded too.
    const share = this.#ancestors.length === 0 ? room : room / 2;
    return this.#spend(this.#fit(text, room, share, (part) => this.#masker.text(part, field)));
  }

  /** Masks first and cuts afterwards: half a token would no longer be recognised. */
  #fit(text: string, room: number, roomIfCut: number, mask: (text: string) => string): string {
    const read = text.slice(0, room + this.#overlap);
    this.#readingLeft -= read.length;
    const masked = mask(read);
    const whole = read.length === text.length;
    if (whole && jsonBytes(masked) <= room) return masked;
    this.exact = false;
    const settled = whole ? masked : masked.slice(0, -this.#overlap);
    return startWithin(settled, roomIfCut).replace(HALF_PLACEHOLDER, "") + CUT;
  }

  #nested(value: object, field: string): Json {
    if (this.#ancestors.includes(value)) return this.#note("circular");
    if (this.#ancestors.length === MOST_DEPTH) return this.#note("too deep");
    this.#ancestors.push(value);
    this.#bytesLeft -= 2;
    try {
      return this.#object(value, field);
    } catch {
      return this.#note("unreadable");
    } finally {
      this.#ancestors.pop();
    }
  }

  #object(value: object, field: string): Json {
    if (!isPlain(value)) this.exact = false;
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer)
      return this.#note(`${value.byteLength} bytes`);
    if ("toJSON" in value && typeof value.toJSON === "function") {
      this.exact = false;
      const converted: unknown = value.toJSON();
      if (converted !== value) return this.record(converted, field);
    }
    if (value instanceof String || value instanceof RegExp) return this.#string(String(value), field);
    if (isOpaque(value)) return this.#note("stream or promise");
    if (Array.isArray(value) || value instanceof Set) return this.#list(value, field);
    if (value instanceof Map) return this.#fields(value, value.keys(), (key) => value.get(key));
    // A stack tells of the host's files, not of the result.
    const keys =
      value instanceof Error ? fieldNames(value).filter((key) => key !== "stack") : fieldNames(value);
    return this.#fields(value, keys, (key) => Reflect.get(value, key));
  }

  #list(items: Iterable<unknown>, field: string): Json[] {
    const list: Json[] = [];
    for (const item of items) {
      if (this.#full) return [...list, this.#note("cut")];
      this.#bytesLeft -= 1;
      list.push(this.record(item, field));
    }
    return list;
  }

  #fields<K>(owner: object, keys: Iterable<K>, read: (key: K) => unknown): JsonObject {
    const fields: JsonObject = {};
    let freeKey: ((wanted: string) => string) | undefined;
    for (const key of keys) {
      const full = this.#full;
      const original = typeof key === "object" || typeof key === "function" ? "[object]" : String(key);
      let name = full ? "…" : this.#fit(original, LONGEST_KEY, LONGEST_KEY, (part) => this.#masker.key(part));
      while (Object.hasOwn(fields, name)) name = (freeKey ??= keyAllocator(Object.keys(fields)))(name);
      this.#bytesLeft -= jsonBytes(name) + 4;
      setField(fields, name, full ? this.#note("cut") : this.#field(owner, original, () => read(key)));
      if (full) break;
    }
    return fields;
  }

  #field(owner: object, key: string, read: () => unknown): Json {
    try {
      const value = read();
      const kind = this.#shield.fieldKind(owner, key.slice(-LONGEST_KEY));
      return kind && !holdsNoSecret(value)
        ? this.#spend(placeholder("secret", kind))
        : this.record(value, key.slice(-LONGEST_KEY));
    } catch {
      return this.#note("unreadable");
    }
  }
}

/**
 * Any result as it goes into a record: masked JSON of at most 64 KB, nested at most 32 deep.
 * `exact` is false when something was cut or converted; masking alone leaves it true.
 */
export function boundedRecord(
  result: unknown,
  shield: Shield,
  known: readonly string[] = [],
): { value: Json; exact: boolean } {
  const recorder = new Recorder(shield, known);
  const value = recorder.record(result, "");
  return { value, exact: recorder.exact };
}

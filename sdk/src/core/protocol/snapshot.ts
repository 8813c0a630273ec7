import { isJsonObject, setField, type Json, type JsonObject } from "../json.ts";
import { Refusal } from "../refusal.ts";
import { MAX_DEPTH, MAX_PART_BYTES } from "./limits.ts";

/** JSON spends at most this many bytes on one character (`\u0000`), so short values need no exact count. */
const WORST_BYTES_PER_CHARACTER = 6;
const LONGEST_NUMBER = 24;

/**
 * A private JSON copy of one part of a call. The copy is what is judged and what runs, so changing the
 * original afterwards changes nothing. A value that JSON would lose is refused, since no reviewer could see it.
 */
export function snapshot(value: unknown, part: string): JsonObject {
  if (value === undefined) return {};
  const copier = new Copier(part);
  const copy = copier.copy(value);
  if (!isJsonObject(copy))
    throw new Refusal("invalid_arguments", `${part} must be an object of named fields.`);
  if (copier.mayBeTooLarge && new TextEncoder().encode(JSON.stringify(copy)).length > MAX_PART_BYTES) {
    throw tooLarge(part);
  }
  return copy;
}

function tooLarge(part: string): Refusal {
  return new Refusal("arguments_too_large", `${part} is over the limit of 1 MB. Pass a reference instead.`);
}

class Copier {
  readonly #part: string;
  readonly #path: (string | number)[] = [];
  #characters = 0;
  #values = 0;

  constructor(part: string) {
    this.#part = part;
  }

  get mayBeTooLarge(): boolean {
    return (
      this.#characters * WORST_BYTES_PER_CHARACTER + this.#values * (LONGEST_NUMBER + 4) > MAX_PART_BYTES
    );
  }

  copy(given: unknown): Json {
    const value = hasJsonForm(given) ? given.toJSON() : given;
    if (typeof value === "string") this.#characters += value.length;
    if (this.#characters + ++this.#values > MAX_PART_BYTES) throw tooLarge(this.#part);
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    // Adding zero turns -0 into the 0 that JSON gives.
    if (typeof value === "number") return Number.isFinite(value) ? value + 0 : this.#refuse(String(value));
    if (typeof value !== "object") return this.#refuse(`a ${typeof value}`);
    if (this.#path.length >= MAX_DEPTH) {
      throw new Refusal(
        "arguments_too_deep",
        `${this.#part} is nested more than ${MAX_DEPTH} levels deep, or contains itself.`,
      );
    }
    if (Array.isArray(value)) return Array.from(value, (item, index) => this.#copyAt(index, item ?? null));
    const kind = Object.prototype.toString.call(value);
    return kind === "[object Object]" ? this.#copyFields(value) : this.#refuse(`a ${kind.slice(8, -1)}`);
  }

  #copyFields(source: object): JsonObject {
    const copy: JsonObject = {};
    for (const key of Object.keys(source)) {
      const field = (source as Record<string, unknown>)[key];
      this.#characters += key.length;
      if (field !== undefined) setField(copy, key, this.#copyAt(key, field));
    }
    return copy;
  }

  #copyAt(step: string | number, value: unknown): Json {
    this.#path.push(step);
    const copy = this.copy(value);
    this.#path.pop();
    return copy;
  }

  #refuse(what: string): never {
    const where = [this.#part, ...this.#path].join(".");
    throw new Refusal("invalid_arguments", `${where} is ${what}, which JSON can't hold. Convert it first.`);
  }
}

/** A Buffer has `toJSON` too, but a skill that expects bytes would get an object of numbers. */
function hasJsonForm(value: unknown): value is { toJSON(): unknown } {
  return (
    typeof value === "object" &&
    value !== null &&
    typeof (value as { toJSON?: unknown }).toJSON === "function" &&
    !ArrayBuffer.isView(value)
  );
}

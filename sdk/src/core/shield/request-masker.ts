import type { MaskedSecret } from "../call.ts";
import type { Json, JsonObject } from "../json.ts";
import { isCardSized } from "./cards.ts";
import { isLikelySecret } from "./likelihood.ts";
import { ANY_PLACEHOLDER, placeholdersIn } from "./placeholders.ts";
import type { Path, Rewriter } from "./rewrite.ts";
import { recordedFieldKind, type KeyKind } from "./secret-keys.ts";
import { isPlaceholder, placeholder } from "./spans.ts";
import { TextMasker, type OnSecret } from "./text-masker.ts";

const AFTER_SCHEME = /^(?:bearer|basic|token) +(\S+)$/i;
/** How many earlier items of an argument list tell whether a word is a flag's value or the program. */
const ARGUMENTS_READ = 8;
/** Paths can be far larger than the value that has them. This many characters hold those of 20,000 ordinary secrets. */
const MOST_PATH_CHARACTERS = 2_000_000;
const STEP_CHARACTERS = 16;

/** A named field with nothing in it stays as it is: a placeholder would claim that a secret was given. */
export function holdsNoSecret(value: unknown): boolean {
  if (typeof value !== "string") return value === null || value === undefined;
  return value === "" || (/^[[%…]/.test(value) && value.replace(ANY_PLACEHOLDER, "").trim() === "");
}

export interface Literals {
  likely: Set<string>;
  unlikely: Set<string>;
}

export interface RequestMasking {
  /** Values to mask wherever they turn up. */
  known?: readonly string[];
  /** The placeholders that the caller sent as text. Masking neither hides one nor writes its like. */
  sent?: ReadonlySet<string>;
  /** Gets the values that were hidden. */
  literals?: Literals;
}

/** Masks one JSON value, and notes where. */
export class RequestMasker implements Rewriter {
  readonly secrets: MaskedSecret[] = [];
  readonly #keyKind: KeyKind;
  readonly #masker: TextMasker;
  readonly #literals: Literals | undefined;
  readonly #sent: ReadonlySet<string> | undefined;
  #pathCharacters = 0;
  /** By argument, what has been noted since paths ran out of room. */
  #noted: Map<unknown, Set<string>> | undefined;
  #freeKinds: Map<string, string> | undefined;
  /** Found in the string at hand, and not yet reported. */
  #kinds: Map<string, { expected: boolean }> | undefined;

  constructor(keyKind: KeyKind, { known, sent, literals }: RequestMasking) {
    this.#keyKind = keyKind;
    this.#masker = new TextMasker(keyKind, "request", known);
    this.#literals = literals;
    this.#sent = sent;
  }

  /** Beside a literal `[secret:password]`, a masked password is `[secret:password_2]`. */
  #freeKind(kind: string): string {
    if (!this.#sent) return kind;
    let free = (this.#freeKinds ??= new Map()).get(kind) ?? kind;
    for (let count = 2; this.#sent.has(placeholder("secret", free)); count++)
      free = `${kind.slice(0, 30)}_${count}`;
    this.#freeKinds.set(kind, free);
    return free;
  }

  readonly #onSecret: OnSecret = ({ kind: found, unlikely = false }, literal) => {
    const kind = this.#freeKind(found);
    const expected = unlikely && (this.#kinds?.get(kind)?.expected ?? true);
    (this.#kinds ??= new Map()).set(kind, { expected });
    (unlikely ? this.#literals?.unlikely : this.#literals?.likely)?.add(literal);
    return kind;
  };

  /** Once there is no more room for paths, a secret is still masked, but is noted only by its argument. */
  #note(path: Path, kind: string, expected: boolean): void {
    if (this.#pathCharacters < MOST_PATH_CHARACTERS) {
      for (const step of path) this.#pathCharacters += STEP_CHARACTERS + String(step).length;
      return void this.secrets.push({ path: [...path], kind, expected });
    }
    const noted = (this.#noted ??= new Map()).get(path[1]) ?? new Set<string>();
    const entry = `${path[0]} ${kind} ${expected}`;
    if (!noted.has(entry)) this.secrets.push({ path: path.slice(0, 2), kind, expected });
    this.#noted.set(path[1], noted.add(entry));
  }

  #report(path: Path): void {
    if (!this.#kinds) return;
    for (const [kind, { expected }] of this.#kinds) this.#note(path, kind, expected);
    this.#kinds = undefined;
  }

  key(key: string): string {
    return this.#masker.key(key, this.#onSecret);
  }

  member(value: Json, owner: JsonObject | Json[], path: Path): Json | undefined {
    // A secret in a key is reported here, where the path has that key in its masked form.
    this.#report(path);
    const key = path[path.length - 1];
    if (Array.isArray(owner)) return this.#flagValue(owner, key as number, path);
    const named = recordedFieldKind(this.#keyKind, owner, key as string);
    if (!named || holdsNoSecret(value)) return undefined;
    const kind = this.#freeKind(named);
    this.#note(path, kind, true);
    if (this.#literals) this.#collect(value);
    const sent = this.#sent ? placeholdersIn(value).filter((text) => this.#sent?.has(text)) : [];
    return [placeholder("secret", kind), ...sent].join(" ");
  }

  scalar(value: string | number, field: string, path: Path): Json {
    if (typeof value === "number" && !isCardSized(value)) return value;
    const text = String(value);
    const masked = this.#masker.text(text, field, this.#onSecret);
    this.#report(path);
    return masked === text ? value : masked;
  }

  /** In `["--password", "…"]`, the value is judged as it would be on a command line. */
  #flagValue(items: Json[], index: number, path: Path): string | undefined {
    const flag = index > 0 ? items[index - 1] : undefined;
    const value = items[index];
    if (typeof flag !== "string" || typeof value !== "string" || !flag.startsWith("--")) return undefined;
    const kind = this.#keyKind(flag);
    if (!kind || holdsNoSecret(value)) return undefined;
    const words = items.slice(Math.max(0, index - ARGUMENTS_READ), index + 1);
    const line = this.#masker.text(words.filter((word) => typeof word === "string").join(" "));
    if (/\s/.test(value) || !isPlaceholder(line.slice(line.lastIndexOf(" ") + 1))) return undefined;
    const unlikely = !isLikelySecret(value, kind, "credential");
    const masked = placeholder("secret", this.#onSecret({ kind, unlikely }, value));
    this.#report(path);
    return masked;
  }

  #collect(value: Json): void {
    if (holdsNoSecret(value) || typeof value === "boolean") return;
    if (typeof value === "object") return Object.values(value ?? {}).forEach((inner) => this.#collect(inner));
    const text = String(value);
    // An error may quote only the token of `Bearer …`, or the password of a URL.
    this.#literals?.likely.add(text).add(AFTER_SCHEME.exec(text)?.[1] ?? text);
    this.#masker.text(text, "", ({ kind }, literal) => {
      this.#literals?.likely.add(literal);
      return kind;
    });
  }
}

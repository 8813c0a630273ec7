import type { MaskedSecret } from "../call.ts";
import type { Json } from "../json.ts";
import { maskGraph } from "./output.ts";
import { RequestMasker, type Literals } from "./request-masker.ts";
import { recordedFieldKind, secretKeys, type KeyKind } from "./secret-keys.ts";
import { TextMasker } from "./text-masker.ts";
import { rewrite } from "./rewrite.ts";

/** Replaces secrets by placeholders of the form `[secret:KIND]`. It never changes what it is given. */
export class Shield {
  readonly #keyKind: KeyKind;

  /** `redactKeys` are added to the built-in names of fields that hold secrets. */
  constructor(redactKeys: readonly string[] = []) {
    this.#keyKind = secretKeys(redactKeys);
  }

  /**
   * For what a reviewer approves. Returns the same object when it holds no secret.
   * `known` values are masked in other fields too, unless that would hide part of a command.
   * `sent` are the placeholders that the caller sent as text, which stay in sight.
   */
  mask<T extends Json>(
    value: T,
    known?: readonly string[],
    sent?: ReadonlySet<string>,
  ): { value: T; secrets: MaskedSecret[] } {
    const masker = new RequestMasker(this.#keyKind, { known, sent });
    return { value: rewrite(value, masker) as T, secrets: masker.secrets };
  }

  /** The literal values that `mask` hides, to pass as `known`. */
  reveal(value: Json): string[] {
    const { likely, unlikely } = this.literalsIn(value);
    return [...likely, ...unlikely];
  }

  literalsIn(value: Json): Literals {
    const literals = { likely: new Set<string>(), unlikely: new Set<string>() };
    rewrite(value, new RequestMasker(this.#keyKind, { literals }));
    return literals;
  }

  /** For errors and notes. `known` values are masked whatever they look like. */
  maskText(text: string, known?: readonly string[]): string {
    return this.outcomeMasker(known).text(text);
  }

  /** For a skill's result on its way to the caller. The values of named keys are left as they are. */
  maskOutput(result: unknown, known?: readonly string[]): { value: unknown; found: boolean } {
    return maskGraph(result, new TextMasker(this.#keyKind, "result", known), this.#keyKind);
  }

  /** `maskOutput` for a value that goes into a record, which loses the unlikely secrets too. */
  maskRecord(value: unknown, known?: readonly string[]): unknown {
    return maskGraph(value, this.outcomeMasker(known), this.#keyKind).value;
  }

  /** The kind of secret that this field of an object holds by its name, or null. */
  fieldKind(owner: object, key: string): string | null {
    return recordedFieldKind(this.#keyKind, owner, key);
  }

  /** `maskText` for many strings, with `known` prepared once. */
  outcomeMasker(known?: readonly string[]): TextMasker {
    return new TextMasker(this.#keyKind, "outcome", known);
  }
}

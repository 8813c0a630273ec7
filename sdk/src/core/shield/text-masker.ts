import { findCards } from "./cards.ts";
import { findKnown, inertParts, isDistinctive, knownForms } from "./known.ts";
import { findLabelled } from "./labelled.ts";
import { isGeneratedKey, SHORTEST_KEY } from "./likelihood.ts";
import type { TextRole } from "./literal-reader.ts";
import { outsidePlaceholders } from "./placeholders.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { namesGeneratedKey, type KeyKind } from "./secret-keys.ts";
import { mergeSpans, replaceSpans, spanAt, type Span } from "./spans.ts";
import { findTokens } from "./token-formats.ts";

/** Told of each secret. Returns the kind that its placeholder names. */
export type OnSecret = (found: Pick<Span, "kind" | "unlikely">, literal: string) => string;

/** Too short for a token or a card, and with nothing to set a label apart: most keys, ids and dates. */
const PLAINLY_HARMLESS = /^[\w#.@/-]{0,13}$/;
/** A placeholder changes its neighbours' context, which can bring one more secret to light. */
const MOST_PASSES = 4;
const NONE: readonly string[] = [];

/** Masks the strings of one value. */
export class TextMasker {
  readonly #keyKind: KeyKind;
  readonly #role: TextRole;
  readonly #known = NONE;
  readonly #knownInKeys = NONE;
  /** The longest text so far with no key, token or labelled secret. An MCP result, for one, holds its text twice. */
  #plain = "";

  constructor(keyKind: KeyKind, role: TextRole, known: readonly string[] = NONE) {
    this.#keyKind = keyKind;
    this.#role = role;
    if (known.length === 0) return;
    this.#known = role === "request" ? knownForms(known.flatMap(inertParts)) : knownForms(known);
    this.#knownInKeys = this.#known.filter(isDistinctive);
  }

  text(text: string, field = "", onSecret?: OnSecret): string {
    return this.#mask(text, field, this.#known, onSecret);
  }

  key(key: string, onSecret?: OnSecret): string {
    return this.#mask(key, "", this.#knownInKeys, onSecret);
  }

  #mask(text: string, field: string, known: readonly string[], onSecret?: OnSecret): string {
    if (known.length === 0 && PLAINLY_HARMLESS.test(text)) return text;
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      let spans: Span[] = [];
      const isPlain = text === this.#plain;
      if (!isPlain) findPrivateKeys(text, spans);
      if (!isPlain) findTokens(text, spans);
      findCards(text, field, "certain", spans);
      if (!isPlain) findLabelled(text, this.#role, this.#keyKind, spans);
      findKnown(text, known, spans, this.#role === "request" ? field : undefined);
      if (this.#role === "result") spans = spans.filter(({ unlikely }) => !unlikely);
      else if (text.length >= SHORTEST_KEY && namesGeneratedKey(field) && isGeneratedKey(text))
        spans.push({ ...spanAt(0, text, "key"), unlikely: true });
      const merged = spans.length > 0 ? outsidePlaceholders(text, mergeSpans(spans)) : spans;
      if (merged.length === 0) {
        if (text.length >= this.#plain.length) this.#plain = text;
        break;
      }
      if (onSecret) for (const span of merged) span.kind = onSecret(span, text.slice(span.start, span.end));
      text = replaceSpans(text, merged, "secret");
    }
    return text;
  }
}

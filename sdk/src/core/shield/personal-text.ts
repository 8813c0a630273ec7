import { findCards, isCalledId } from "./cards.ts";
import { eachMatch, mergeSpans, replaceSpans, spanOf, textBefore, type Span } from "./spans.ts";

const EMAIL =
  /(?<![\w.%+\u00c0-\u052f-])(?!git@)[\w.%+\u00c0-\u052f-]+(?:'\w+)?@[a-z0-9.\u00c0-\u052f-]{1,255}\.(?!png\b|jpe?g\b|svg\b|service\b)[a-z\u0400-\u04ff]{2,24}/gi;
const PHONE_WORD = /(?:phone|mobile|\bcell|\btel\b|\bfax|\bcall|whatsapp|\bsms|电话|手机|電話)\D{0,16}$/i;
const DATE =
  /^(?:\d{4}[-./ ]\d\d?[-./ ]\d\d?|\d\d?[-./ ]\d\d?[-./ ]\d{4})(?!\d)|^\d{1,3}(?:\.\d{1,3}){3}$|^\+?\d+\.\d+$/;
const PHONE_FORMS = [
  /^\+[1-9]/,
  /^(?:1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d{4}$|^[2-9]\d\d \d{3} \d{4}$/,
  /^\(?0[1-9]\d{0,3}\)?[ -]\d{3,4}[ -]?\d{3,4}$|^0[1-9](?:[ .]\d\d){4}$/,
];

function isPhone(number: string, before: string): boolean {
  const digits = number.replace(/\D/g, "").length;
  if (digits < 7 || digits > 15 || DATE.test(number)) return false;
  // A bare run of digits is far more often an id.
  return PHONE_WORD.test(before) || (digits >= 10 && PHONE_FORMS.some((form) => form.test(number)));
}

function remainder(digits: string, base: number, modulus: number): number {
  return [...digits].reduce(
    (rest, digit) => (rest * base + (digit === "X" ? 10 : Number(digit))) % modulus,
    0,
  );
}

function isIban(text: string): boolean {
  const compact = text.replaceAll(" ", "");
  const rotated = compact.slice(4) + compact.slice(0, 4);
  return (
    remainder(
      rotated.replace(/[A-Z]/g, (letter) => String(parseInt(letter, 36))),
      10,
      97,
    ) === 1
  );
}

type Format = readonly [kind: string, shape: RegExp, holds?: (text: string, before: string) => boolean];

const NUMBERS: readonly Format[] = [
  // The United States, the United Kingdom and China.
  ["national_id", /(?<![\w-])(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])/g],
  [
    "national_id",
    /\b\d{3} ?\d\d ?\d{4}\b/g,
    (_, before) => /(?:\bssn|social security)\D{0,14}$/i.test(before),
  ],
  ["national_id", /\b[A-CEGHJ-PR-TW-Z]{2}( ?)\d\d\1\d\d\1\d\d\1[A-D]\b/g],
  [
    "national_id",
    /\b[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dX]\b/g,
    (text) => remainder(text, 2, 11) === 1,
  ],
  ["bank_account", /\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?\b/g, isIban],
  [
    "phone",
    /(?<![\w+$€£¥#/-]|\d[.,: ])\+?\(?\d{1,15}(?:(?:\) ?| ?\(|[ .-])\d{1,11}){0,5}(?![\w:]|[.,-]\d|-\w)/g,
    isPhone,
  ],
];
const SHORTEST = 6;

/** Masks what has the form of personal data. `field` is the nearest key above the text. */
export function maskPersonalText(text: string, field: string): string {
  if (text.length < SHORTEST) return text;
  const spans: Span[] = [];
  if (text.includes("@")) eachMatch(EMAIL, text, (match) => spans.push(spanOf(match, "email")));
  if (/\d\d/.test(text)) {
    findCards(text, field, "likely", spans);
    for (const [kind, shape, holds] of NUMBERS) {
      eachMatch(shape, text, (match) => {
        if (match[0].length < SHORTEST || holds?.(match[0], textBefore(text, match.index, 32)) === false)
          return;
        // "National id 078-…" calls the number an id, rightly.
        const isOtherId =
          kind === "phone" && !match[0].startsWith("+") && isCalledId(text, match.index, field);
        if (!isOtherId) spans.push(spanOf(match, kind));
      });
    }
  }
  return spans.length === 0 ? text : replaceSpans(text, mergeSpans(spans), "personal");
}

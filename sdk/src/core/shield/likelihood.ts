// A label such as `token` stands before far more names, types and messages than secrets, so the value decides.
import { isRandom } from "./randomness.ts";

/** How a value is written, from the most telling place to the least. */
export type Form =
  /** Where nothing but a credential goes: a URL's password, `mysql -p…`, `DB_PASSWORD=…`. */
  | "credential"
  /** A string in quotes, an element's text, or a setting that ends with its line. */
  | "literal"
  /** Without quotes, among what reads as code or as a sentence. */
  | "bare";

const LONGEST_READ = 80;
export const SHORTEST_KEY = 20;
const GENERATED_KEY = new RegExp(String.raw`^[\w+/=%~.-]{${SHORTEST_KEY},512}$`);

/** Several words, a blank to fill in, an address, a name, or a regular expression. */
const NOT_GENERATED = / |xxxxx|XXXXX|:\/\/|^\D*(?:[sS]ecret|[tT]oken|[pP]assword)\D*$|\[\^?(?:a-z|A-Z|0-9)/;
const FILLER =
  /x{4}|\*{3}|\.{3}|…|your|placeholder|redacted|^(?:%[\d$(]*[a-z]|[#%]\{?|\$\d\b|[[<@!:-]|\/[[^])/i;
const SAMPLE_WORD =
  /pass|pwd?\b|secret|token|key|auth|cred|cookie|jwt|user|name|example|sample|dummy|test|change|some|value|foo|admin|root|guest|postgres|mysql|redis|^(?:my|bar|baz)/i;
const OTHER_DATA =
  /^(?:[\^~<>=v]*\d+\.[\dx*]|0x[\da-f]{1,16}[ul]*$|[\w+.-]+:\S|[a-z]+\/[a-z]|\w+=|\d+\*|ssh-|.*\.[a-z]{2,4}$)/i;
const NOT_ASCII = /[^ -~]/;
const DIGIT_OR_SIGN = /[A-Za-z].*[\d!@#$%^*+]|\d.*[A-Za-z]/;
const LOWER_CASE_WORDS = /^(?:[a-z]{8,}|[a-z]{3,}(?:[ -][a-z]{3,}){2,})$/;
const SENTENCE_WORD = /\b(?:the|for|and|not|with|this|that|must|invalid|required)\b/;

/** Whether a labelled value is likely enough a secret to keep from a model, and to ask a person about. */
export function isLikelySecret(value: string, kind: string, form: Form): boolean {
  const head = value.slice(0, LONGEST_READ);
  const isGenerated = !NOT_GENERATED.test(head) && isRandom(head);
  if (isGenerated) return true;
  if (form === "bare" || FILLER.test(head)) return false;
  if (form === "credential") return head.length >= 4 && (/\d/.test(head) || !SAMPLE_WORD.test(head));
  if (/^\d+$/.test(head)) return head.length >= (kind === "password" || kind.endsWith("code") ? 4 : 12);
  if (head.length < 6 || NOT_ASCII.test(head) || OTHER_DATA.test(head)) return false;
  if (DIGIT_OR_SIGN.test(head.split(" ", 1)[0] ?? "") && head.search(/ |$/) >= 6)
    return kind === "password" || /\d\d/.test(head) || !SAMPLE_WORD.test(head);
  const isChosen = kind === "password" || kind === "seed_phrase";
  return isChosen && LOWER_CASE_WORDS.test(head) && !SAMPLE_WORD.test(head) && !SENTENCE_WORD.test(head);
}

/** Long and random enough to be a key, under a name that doesn't say so for sure. */
export function isGeneratedKey(value: string): boolean {
  return GENERATED_KEY.test(value) && isRandom(value);
}

// A label such as `token` stands before far more names, types and messages than secrets, so the value decides.
import { isRandom, LEAST_ODD_SHARE_OF_DATA } from "./randomness.ts";

/** How a value is written, from the most telling place to the least. */
export type Form =
  /** Where nothing but a credential goes: `mysql -p…`, `DB_PASSWORD=…`. */
  | "credential"
  /** A string in quotes, an element's text, or a setting that ends with its line. */
  | "literal"
  /** Without quotes, among what reads as code or as a sentence. */
  | "bare";

export const SHORTEST_KEY = 20;
const LONGEST_READ = 80;
const GENERATED_KEY = new RegExp(String.raw`^[\w+/=%~.-]{${SHORTEST_KEY},512}$`);

/** A blank to fill in, a shortened example, a regular expression, a comment or an address. */
const NEVER_SECRET = /xxxxx|XXXXX|\.\.\.|…|\[\^?(?:a-z|A-Z|0-9)|^(?:\/\*[@* ]|\*\*[a-z])|:\/\//;
/** Words and names, whose abbreviations can pass for random letters. */
const WORDS =
  / |^\D*[^ -~]\D*$|^\D*(?:secret|token|passw|_pwd|login)\D*$|^[A-Za-z]\w*(?:Secret|Token|Key|Cookie|Password)$/;
const DOTTED_NAME = /^[A-Za-z][a-z_-]{0,20}\d*(?:[A-Z][a-z]+)*(?:\.#?[\w-]{1,19})+!?$/;
const FILLER = /x{4}|\*{3}|your|placeholder|redacted|^(?:%[\d$(]*[a-z]|[#%]\{?|\$\d\b|[[<@!:-]|\/[[^])/i;
const SAMPLE_WORD =
  /pass|pwd?\b|secret|token|key|auth|cred|cookie|jwt|user|name|example|sample|dummy|test|change|some|value|foo|admin|root|guest|anonymous|postgres|mysql|redis|^(?:my|bar|baz)/i;
/** A version, a constant, a URN, a media type, a setting, a rule of a grammar, a public key or a file. */
const OTHER_DATA =
  /^(?:[\^~<>=v]*\d+\.[\dx*]|0x[\da-f]{1,16}[ul]*$|[\w+.-]+:\S|[a-z]+\/[a-z]|\w+=|\d+\*|ssh-|.*\.[a-z]{2,4}$)/i;
const SHORT_HEX = /^(?=.*\d[a-f])[\da-f]{8,}$/;
const NOT_ASCII = /[^ -~]/;
const DIGIT_OR_SIGN = /[A-Za-z].*\d|\d.*[A-Za-z]|[A-Za-z][!@#$%^*+]+[A-Za-z]/;
/** In lower case, in mixed case, or ending in a sign. One capitalised word is a label in some language. */
const CHOSEN_WORDS =
  /^(?:[a-z]{8,}|[a-z]{3,}(?:[ _-][a-z]{3,}){2,}|(?=.+[A-Z])(?=.*[a-z])[A-Za-z]{8,}|[A-Za-z]{6,}[!@#$]+)$/;
const WORD_AND_NUMBER = /^\p{Script=Latin}{4,}\d{2,}[!@#$]*$/u;
const LONGEST_SAMPLE_PASSWORD = 15;
const SENTENCE_WORD = /\b(?:the|for|and|not|with|this|that|must|invalid|required)\b/;
/** A message's id, such as `yourpassword` or `lost_password`, has words for its value too. */
const MESSAGE_ID =
  /[a-z]password|passwords$|(?:forgot|lost|change|reset|confirm|label|field|enter|show)[_.-]?password/i;

/** Whether a labelled value is likely enough a secret to keep from a model, and to ask a person about. */
export function isLikelySecret(value: string, kind: string, form: Form, name = ""): boolean {
  const head = value.slice(0, LONGEST_READ);
  if (NEVER_SECRET.test(head) || (form !== "credential" && DOTTED_NAME.test(head) && kind !== "password"))
    return false;
  if (form === "bare") return isGeneratedWord(head);
  if (!WORDS.test(head) && isRandom(head)) return true;
  if (FILLER.test(head)) return false;
  // People choose passwords, which may be short or plain. Anything else is issued.
  const isChosen = kind === "password" || kind === "seed_phrase";
  const isLongPassword = isChosen && head.length > LONGEST_SAMPLE_PASSWORD;
  const isSample =
    SAMPLE_WORD.test(head) && !(isLongPassword && (form === "credential" || /^\S*secret\S+$/i.test(head)));
  if (form === "credential") return head.length >= 4 && (!isSample || /\d/.test(head));

  if (!isSample && /^[A-Za-z]+$/.test(head) && isRandom(head, LEAST_ODD_SHARE_OF_DATA)) return true;
  if (isChosen && WORD_AND_NUMBER.test(head)) return true;
  if (/^\d+$/.test(head)) return head.length >= (isChosen || kind.endsWith("code") ? 4 : 12);
  if (NOT_ASCII.test(head) || OTHER_DATA.test(head)) return false;
  const [firstWord = ""] = head.split(" ", 1);
  if (firstWord.length >= (isChosen ? 6 : 7) && DIGIT_OR_SIGN.test(firstWord))
    return !isSample || (isChosen ? /\d/ : /\d\d/).test(head);
  return (
    isChosen && !isSample && CHOSEN_WORDS.test(head) && !SENTENCE_WORD.test(head) && !MESSAGE_ID.test(name)
  );
}

/** In code, short names and their punctuation look random too. */
function isGeneratedWord(value: string): boolean {
  const isGenerated = (word: string): boolean => !WORDS.test(word) && isRandom(word);
  if (SHORT_HEX.test(value)) return true;
  if (/^[A-Za-z]{14,}$/.test(value))
    return !SAMPLE_WORD.test(value) && isRandom(value, LEAST_ODD_SHARE_OF_DATA);
  if (/^[\w+/=!@#%^*-]+$/.test(value))
    return (
      isGenerated(value) &&
      (value.length >= 12 || /\d.*\D.*\d|[A-Z].*[a-z].*[A-Z].*[A-Z]|\d[a-z].*[A-Z]/.test(value))
    );
  return value.split(/[^\w+/-]/).some((word) => word.length >= 16 && isGenerated(word));
}

/** Long and random enough to be a key, under a name that doesn't say so for sure. */
export function isGeneratedKey(value: string): boolean {
  return GENERATED_KEY.test(value) && isRandom(value);
}

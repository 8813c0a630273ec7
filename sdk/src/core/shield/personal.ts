import { isJsonObject, type Json, type JsonObject } from "../json.ts";
import { memoise } from "../text/memo.ts";
import { nameWords } from "../text/words.ts";
import { isCardSized } from "./cards.ts";
import { maskPersonalText } from "./personal-text.ts";
import { rewrite, type Path, type Rewriter } from "./rewrite.ts";
import { isPlaceholder, placeholder } from "./spans.ts";

const PERSON =
  "customer|client|user|person|passenger|patient|guest|employee|contact|recipient|sender|buyer|owner|holder|cardholder|member|payee|payer";
const PERSON_FIELD = new RegExp(`(?:^|_)(?:${PERSON})s?$`);
const NOT_POSTAL =
  /(?:^|_)(?:ip|ipv4|ipv6|mac|server|host|bind|listen|remote|local|proxy|network|memory|base|contract|wallet|token|web)_address(?:es)?$/;

// These see a name as lower-case words joined by `_`.
const KINDS: readonly (readonly [kind: string, ending: RegExp])[] = [
  ["email", /(?:^|_)e_?mails?(?:_address(?:es)?)?$/],
  ["phone", /(?:^|_)(?:(?:tele|cell)?phones?|mobile|fax|tel|msisdn)(?:_?(?:numbers?|no))?$/],
  [
    "address",
    /(?:^|_)(?:address(?:es)?(?:_line)?_?\d?|street(?:_name)?_?\d?|(?:zip|post|postal)_?code)$|^(?:billing_|shipping_)?zip$/,
  ],
  ["birth_date", /(?:^|_)(?:dob|date_of_birth|birth_?(?:date|day))$/],
  [
    "name",
    new RegExp(
      `(?:^|_)(?:(?:first|last|middle|full|given|family|maiden|legal|sur)_?|(?!user_)(?:${PERSON})_)names?$`,
    ),
  ],
  [
    "national_id",
    /(?:^|_)(?:ssn|passport|social_security|national_(?:id|insurance)|tax_id|drivers?_licen[sc]e)(?:_(?:number|no))?$/,
  ],
  ["card_number", /(?:^|_)(?:card|cc)_?(?:number|num|no)$/],
  ["bank_account", /(?:^|_)(?:iban|bank_account(?:_number)?|account_number)$/],
];

const snakeCase = (key: string): string => nameWords(key.slice(-200)).join("_");

const personalKind = memoise((key) => {
  // A masked key such as `[personal:email]` says nothing about its value.
  if (key.includes("[personal:")) return null;
  const name = snakeCase(key);
  return NOT_POSTAL.test(name) ? null : (KINDS.find(([, ending]) => ending.test(name))?.[0] ?? null);
});

/** A bare `name` may be a product's or a file's. It is a person's under `customer`, or beside an email. */
function describesPerson(owner: JsonObject, path: Path): boolean {
  const parent = path.slice(0, -1).findLast((step) => typeof step === "string") ?? "";
  return PERSON_FIELD.test(snakeCase(parent)) || Object.keys(owner).some((key) => personalKind(key) !== null);
}

const personalData: Rewriter = {
  key: (key) => maskPersonalText(key, ""),

  member(value, owner, path) {
    if (Array.isArray(owner) || value === null || value === "" || typeof value === "boolean")
      return undefined;
    const key = path.at(-1) as string;
    const kind = key === "name" && describesPerson(owner, path) ? "name" : personalKind(key);
    if (!kind || isPlaceholder(value)) return undefined;
    // An `email` with fields of its own is a message, and a `phone` may be a product.
    const isThing = (kind === "email" || kind === "phone") && [value].flat().some(isJsonObject);
    return isThing ? undefined : placeholder("personal", kind);
  },

  scalar(value, field) {
    if (typeof value === "string") return maskPersonalText(value, field);
    const masked = isCardSized(value) && /card/i.test(field) ? maskPersonalText(String(value), field) : "";
    return isPlaceholder(masked) ? masked : value;
  },
};

/** Replaces personal data by `[personal:KIND]`. Returns the same object when it holds none. */
export function maskPersonal<T extends Json>(value: T): T {
  return rewrite(value, personalData) as T;
}

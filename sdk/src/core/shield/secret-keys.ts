import { memoise } from "../text/memo.ts";
import { nameWords } from "../text/words.ts";
import { isGeneratedKey } from "./likelihood.ts";

/** The kind of secret that a field of this name holds, or null. */
export type KeyKind = (key: string) => string | null;

// These see a name as lower-case words joined by `_`, and look at its end: `token_count` is a count.
const KINDS: readonly (readonly [kind: string, ending: RegExp])[] = [
  [
    "password",
    /(?:pass_?(?:word|phrase|code)s?|passwd|密码|密碼|パスワード|(?:^|_)(?:passwort|contraseña|senha|пароль))$/,
  ],
  [
    "password",
    /(?:(?:^|_)pwd|^pass|(?:db|smtp|mail|ftp|ssh|user|admin|root|auth|redis|sql|proxy|key|store)_?pass)$/,
  ],
  ["api_key", /api_?keys?$/],
  ["private_key", /(?:private|priv|ssh|signing|deploy)_?keys?$/],
  ["secret", /(?:(?:^|_|client|app|api|jwt)secrets?|secret_key_base|密钥)$/],
  [
    "key",
    /(?:^|_)(?:secret|access|encryption|master|auth|app|account|license|subscription|session|role|hmac)_?keys?$/,
  ],
  ["token", /(?:(?:^|_)(?:token|jwt|bearer)|(?:access|refresh|auth|api|bearer|session)_?tokens?)$/],
  ["authorization", /^(?:(?:x|http|proxy|headers?)_)*authori[sz]ation$/],
  ["cookie", /^(?:(?:x|http|set|session|auth|headers?)_)*cookies?$/],
  ["credentials", /(?:^|_)(?:credentials?|creds)$/],
  ["card_code", /(?:^|_)(?:cvv|cvc|card_pin|security_code)$/],
  ["one_time_code", /(?:^|_)(?:t?otp|(?:t?otp|mfa|2_?fa|recovery|backup)_codes?)$/],
  ["seed_phrase", /(?:^|_)(?:seed|recovery|mnemonic)_phrase$/],
];

/** Spares most names the work of being split. */
const MAY_BE_BUILT_IN =
  /pass|pwd|key|secret|token|jwt|bearer|auth|cookie|cred|cv|pin|code|otp|phrase|senha|[^ -~]/i;
const FORM_SUFFIX =
  /(?:_?\d+|_(?:value|string|str|text|plain|plaintext|raw|hash|b64|base64|hex|pem|json|header|confirm|confirmation|again|old|new|prod|production|staging|dev|test|live)){1,3}$/;
const YES_OR_NO =
  /^(?:is|has|no|ask|use|uses|with|needs?|requires?|show|hide|include|allow|enable|skip|prompt)_/;
const HARMLESS_TOKEN =
  /(?:^|_)(?:page|paging|pagination|next|prev|previous|continuation|cursor|sync|resume|idempotency|client_request|change|public_key|cancellation|max|min|per|start|stop|end|eos|bos|pad|input|output|from|to|base|quote|sell|buy)_token$/;
const MAY_BE_KEY = /key|salt|pepper|pat|psk|auth|hmac/i;
const KEY_ENDING = /_key$|(?:^|_)(?:salt|pepper|pat|psk|auth|hmac)$/;
const HARMLESS_KEY =
  /(?:^|_)(?:pub|public|publishable|site|host|gpg|idempotency|dedup|dedupe|cache|sort|partition|primary|foreign|row|range|hash|unique|lookup|object|s_?3|file|item|record|issue|message|request|next|start|order|job|task|event|entity|resource|query|thread)_key$/;
/** In an environment, `S3_KEY`, `KEY` and `MAILGUN_KEY_EU` are credentials more often than not. */
const KEY_VARIABLE = /^(?:[A-Z\d_]{1,80}_)?KEY(?:_[A-Z\d]{1,12})?$/;
const HARMLESS_VARIABLE =
  /(?:PUB|PUBLIC|PUBLISHABLE|SITE|HOST|GPG|IDEMPOTENCY|CACHE)_KEY|_(?:ID|NAME|PATH|FILE|ARN|PREFIX)$/;
const WORKING_DIRECTORY = "PWD";
const LONGEST_NAME = 200;
const DIGIT_RUN = /\d{5,}/g;

function builtInKind(name: string): string | null {
  const subject = name.replace(DIGIT_RUN, "0").replace(FORM_SUFFIX, "");
  if (YES_OR_NO.test(subject) || HARMLESS_TOKEN.test(subject)) return null;
  return KINDS.find(([, ending]) => ending.test(subject))?.[0] ?? null;
}

/** Keyed by letters alone, so that `cardnumber` and `card_number` are one name. */
function customKinds(redactKeys: readonly string[]): Map<string, string> {
  const kinds = new Map<string, string>();
  for (const key of redactKeys) {
    const words = nameWords(key);
    const kind = words.join("_");
    kinds.set(words.join("") || key, /^[a-z0-9_]{1,40}$/.test(kind) ? kind : "redacted");
  }
  return kinds;
}

function customKind(words: string[], kinds: Map<string, string>): string | undefined {
  for (let first = 0; first < words.length; first++) {
    const ending = words.slice(first).join("");
    const kind = kinds.get(ending) ?? kinds.get(ending.replace(/s$/, ""));
    if (kind) return kind;
  }
  return undefined;
}

export function secretKeys(redactKeys: readonly string[]): KeyKind {
  const custom = customKinds(redactKeys);
  return memoise((key) => {
    if (custom.size === 0 && !MAY_BE_BUILT_IN.test(key)) return null;
    // A masked key such as `[secret:github_token]` says nothing about its value.
    if (key.includes("[secret:")) return null;
    const words = nameWords(key.slice(-LONGEST_NAME));
    const name = words.join("_");
    return (
      custom.get(key) ??
      customKind(words, custom) ??
      customKind(name.replace(FORM_SUFFIX, "").split("_"), custom) ??
      (key === WORKING_DIRECTORY ? null : builtInKind(name))
    );
  });
}

/** A name that may hold a secret if its value looks generated. */
export function namesGeneratedKey(key: string): boolean {
  return (
    namesLikelyKey(key) || (key.includes("KEY") && KEY_VARIABLE.test(key) && !HARMLESS_VARIABLE.test(key))
  );
}

/** A name such as `MAILGUN_KEY`, which does hold a secret if its value looks generated. */
export const namesLikelyKey = memoise((key) => {
  if (!MAY_BE_KEY.test(key)) return false;
  const name = nameWords(key.slice(-LONGEST_NAME)).join("_").replace(DIGIT_RUN, "0").replace(FORM_SUFFIX, "");
  return KEY_ENDING.test(name) && !HARMLESS_KEY.test(name);
});

/** Also reads the pairs that headers and environments come in: `{ name: "DB_PASSWORD", value: … }`. */
export function fieldKind(keyKind: KeyKind, owner: object, key: string): string | null {
  return keyKind(key) ?? (key === "value" ? keyKind(labelOf(owner)) : null);
}

/** For records, a pair such as `{ name: "MAILGUN_KEY", value }` counts too if its value looks generated. */
export function recordedFieldKind(keyKind: KeyKind, owner: object, key: string): string | null {
  const kind = fieldKind(keyKind, owner, key);
  if (kind || key !== "value") return kind;
  const [label, value] = [labelOf(owner), ownValue(owner, key)];
  return namesGeneratedKey(label) && typeof value === "string" && isGeneratedKey(value) ? "key" : null;
}

function labelOf(pair: object): string {
  const label = ownValue(pair, "name") ?? ownValue(pair, "key");
  return typeof label === "string" ? label : "";
}

function ownValue(owner: object, key: string): unknown {
  return Object.getOwnPropertyDescriptor(owner, key)?.value;
}

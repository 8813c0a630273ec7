import { lazy } from "../text/memo.ts";
import { eachMatch, spanOf, type Span } from "./spans.ts";

// The start of a word, which in escaped text may follow `\n` or `%20`.
const START = String.raw`(?<!(?<!\\|%[0-9A-F])[A-Za-z0-9])`;

/** The look-behind comes after the prefix, so that the engine can skip ahead by the prefix alone. */
function word(prefix: string, rest: string): string {
  return `${prefix}(?<=${START}${prefix})${rest}`;
}

// Only the last part of a format is open-ended, so that a failed match is short and the scan stays linear.
const formats = lazy((): [kind: string, pattern: string][] => [
  ["pawly_key", "pawly_key_[A-Za-z0-9]{32,}"],
  ["pawly_user_token", "pawly_user_[A-Za-z0-9]{32,}"],
  ["aws_key", word("A[KS]IA", "[A-Z0-9]{16}(?![A-Za-z0-9])")],
  ["google_key", word("AIza", String.raw`[\w-]{35,}`)],
  ["google_token", String.raw`(?:ya29\.|GOCSPX-)[\w-]{20,}(?:\.[\w-]{20,})?`],
  ["azure_secret", String.raw`[\w~.]{3}\dQ~[\w~.-]{31,}`],
  ["digitalocean_token", "do[por]_v1_[a-f0-9]{64,}"],
  ["stripe_key", word("[sr]k_", "(?:live|test)_[A-Za-z0-9]{10,}")],
  ["stripe_webhook_secret", "whsec_[A-Za-z0-9]{20,}"],
  ["github_token", String.raw`gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}`],
  ["gitlab_token", String.raw`gl(?:pat|rt|dt|ptt)-[\w-]{20,}`],
  ["slack_token", String.raw`(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{9,}`],
  ["slack_webhook", String.raw`T(?<=hooks\.slack\.com/services/T)\w{2,20}/B\w{2,20}/[A-Za-z0-9]{16,}`],
  ["anthropic_key", word("sk-ant-", String.raw`[\w-]{16,}`)],
  [
    "openai_key",
    word("sk-", String.raw`(?:(?:proj|svcacct|admin|or-v1|live|test)-[\w-]{16,}|[A-Za-z0-9]{20,})`),
  ],
  ["groq_key", word("gsk_", "[A-Za-z0-9]{40,}")],
  ["huggingface_token", word("hf_", "[A-Za-z0-9]{30,}")],
  ["npm_token", word("npm_", "[A-Za-z0-9]{36,}")],
  ["pypi_token", String.raw`pypi-AgE[\w-]{40,}`],
  ["docker_token", String.raw`dckr_pat_[\w-]{20,}`],
  ["sendgrid_key", word(String.raw`SG\.`, String.raw`[\w-]{16,32}\.[\w-]{32,}`)],
  ["shopify_token", "shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32,}"],
  ["vault_token", word(String.raw`hv[sb]\.`, String.raw`[\w-]{24,}`)],
  ["linear_key", "lin_api_[A-Za-z0-9]{32,}"],
  ["telegram_token", String.raw`AA(?<=\d{8}:AA)[\w-]{32,}`],
  [
    "discord_token",
    word("[MNO]", String.raw`(?=[\w-]{0,26}\d|[TDjz][A-Zcgk])[\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}`),
  ],
  ["matrix_token", word("syt_", String.raw`\w{2,200}_[A-Za-z]{20}_[A-Za-z0-9]{6}`)],
  ["mailgun_key", word("key-", "[a-f0-9]{32}(?![A-Za-z0-9])")],
  ["notion_token", word("ntn_", "[A-Za-z0-9]{40,}")],
  // Only the first `eyJ` of a run may start one.
  ["jwt", word("eyJ", String.raw`(?<!eyJ[\w-]{0,4096}?eyJ)[\w-]{8,4096}\.[\w-]{3,}(?:\.[\w-]*){1,3}`)],
]);

const anyFormat = lazy(
  () =>
    new RegExp(
      formats()
        .map(([, pattern]) => `(${pattern})`)
        .join("|"),
      "g",
    ),
);

const SHORTEST_TOKEN = 15;

/** Finds tokens that their issuer marks with a prefix. None of them holds a character special to a shell. */
export function findTokens(text: string, into: Span[]): void {
  if (text.length < SHORTEST_TOKEN) return;
  eachMatch(anyFormat(), text, (match) => {
    const format = formats().find((_, index) => match[index + 1] !== undefined);
    if (format) into.push(spanOf(match, format[0]));
  });
}

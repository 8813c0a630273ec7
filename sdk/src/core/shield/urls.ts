// Addresses that are credentials, or hold one.
import { isGeneratedKey, isLikelySecret } from "./likelihood.ts";
import type { LiteralReader } from "./literal-reader.ts";
import { isRandom } from "./randomness.ts";
import { isReference, literalEnd } from "./shell.ts";
import { eachMatch, spanAt, type Span } from "./spans.ts";
import { hideValue } from "./value-rest.ts";

// After `?` or `#` an `@` no longer ends a password, and hiding that would disguise the host.
const PASSWORD = /(:\/\/[^\s:/?#"']{0,128}:)([^\s/?#"',]{1,512})@/g;
const TOKEN_AS_USER = /:\/\/([\w-]{20,128}):?@/g;
/** In JSON, XML or another URL, the `&` before it is escaped. */
const SIGNATURE =
  /(?:=|%3D)(?=[\w+/%\\~.-]{16})(?<=(?:(?:[?&;,]|, |\\u0026|%26|%3F)(?:[\w-]{0,30}(?:signature|[_-]sig|hmac)|sig|s|key|code|auth)|(?:^|[\s"'=])(?:sig|x-\w{1,8}-signature))(?:=|%3D))((?:[\w+/=~.-]|%(?!26)|\\\/){16,1024})/gi;
const WEBHOOK =
  /:\\?\/\\?\/(?:(hooks?\.[\w.-]{1,80})|([\w.-]{1,120})(?::\d{1,5})?(?:\\?\/[\w.-]{1,40}){0,5}?\\?\/(?:(?:incoming[_-]?)?(?:web)?hook(?:s|b2)?|with\/key|integration)(?=\\?\/))((?:\\?\/[\w@.~-]{1,200}){1,8})/gi;
const WEBHOOK_CLUE = /[hH]ook|with\/key|\/integration/;
const SEGMENT = /[\w@.~-]+/g;
/** Whoever has a webhook's address at one of these can post to it. */
const CHAT_HOST =
  /(?:^|\.)(?:discord(?:app)?\.com|office(?:365)?\.com|slack\.com|zapier\.com|feishu\.cn|larksuite\.com)$/i;

function findWebhooks(text: string, into: Span[]): void {
  eachMatch(WEBHOOK, text, ({ 1: hookHost, 2: host = hookHost ?? "", 3: path = "" }) => {
    const isChat = CHAT_HOST.test(host);
    // After an account's number, a secret may be too short to look random.
    const isSecret = ({ 0: segment, index = 0 }: RegExpMatchArray): boolean =>
      (isChat && /^[a-z\d]{6,8}$/.test(segment) && /\/\d{5,}\\?\/$/.test(path.slice(0, index))) ||
      (segment.length >= (isChat ? 8 : 16) && !/^[TB][A-Z\d]+$/.test(segment) && isRandom(segment));
    const first = [...path.matchAll(SEGMENT)].find(isSecret);
    const end = WEBHOOK.lastIndex;
    if (first) into.push({ start: end - path.length + first.index, end, kind: "webhook", unlikely: !isChat });
  });
}

export function findInUrls(reader: LiteralReader, into: Span[]): void {
  const { text, role } = reader;
  if (role !== "result" && (text.includes("=") || text.includes("%3D"))) {
    // A signed link is made to be handed on, so only records lose its signature.
    eachMatch(SIGNATURE, text, ({ 1: value = "" }) => {
      if (isRandom(value))
        into.push({ ...spanAt(SIGNATURE.lastIndex - value.length, value, "signature"), unlikely: true });
    });
  }
  if (WEBHOOK_CLUE.test(text)) findWebhooks(text, into);
  if (!text.includes("@") || !text.includes("://")) return;
  eachMatch(TOKEN_AS_USER, text, ({ 1: user = "", index }) => {
    if (isGeneratedKey(user)) into.push(spanAt(index + "://".length, user, "token"));
  });
  eachMatch(PASSWORD, text, ({ 1: user = "", 2: password = "", index }) => {
    const literal = password.slice(0, literalEnd(password, 0));
    const start = index + user.length;
    const unlikely = !isLikelySecret(password, "password", "literal");
    if (!isReference(literal))
      hideValue(reader, { ...spanAt(start, literal, "password"), unlikely }, into, start + password.length);
  });
}

import { randomUUID } from "node:crypto";
import { isJsonObject } from "../../core/json.ts";

/** JSON, in which an integer that a number can't hold is a bigint. */
export type Fields = Record<string, unknown>;
export type Id = string | number | bigint;

export interface Reply {
  result?: Fields;
  error?: Fields;
}

export interface Message extends Reply {
  id?: Id | null;
  method?: string;
  params?: Fields;
}

export const ERRORS = {
  parse: -32700,
  invalidRequest: -32600,
  invalidParams: -32602,
  internal: -32603,
} as const;

export const CALL = "tools/call";
export const CANCELLED = "notifications/cancelled";

const MAY_HOLD_BIG_INTEGER = /[:,[]\s*-?\d{16}/;
/** For text with no `\"` in it. A pattern that stepped over escapes would run out of stack on a long file. */
const STRING_OR_NUMBER = /"[^"]*"|-?\d[\d.eE+-]*/g;
/** Marks a big integer while it passes through `JSON` as a string. No message can guess it. */
const BIG = randomUUID();
const MARKED = new RegExp(`"${BIG}(-?\\d+)"`, "g");

/** `JSON.parse`, except that it rounds no integer. */
export function parseLine(line: string): unknown {
  const parsed: unknown = JSON.parse(line);
  if (!MAY_HOLD_BIG_INTEGER.test(line)) return parsed;
  const plain = line.replace(/\\["\\]/g, (escape) => (escape === '\\"' ? "\\u0022" : escape));
  const marked = plain.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d{16,}$/.test(token) && String(Number(token)) !== token ? `"${BIG}${token}"` : token,
  );
  if (marked === plain) return parsed;
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === "string" && value.startsWith(BIG) ? BigInt(value.slice(BIG.length)) : value,
  );
}

/** What a server said: one message, a batch, or none if it isn't JSON. */
export function messagesIn(text: string): Message[] {
  try {
    const said = parseLine(text);
    return (Array.isArray(said) ? said : [said]).filter(isJsonObject);
  } catch {
    return [];
  }
}

/** Only JSON-RPC's own fields are written, each once, so that no reader can find another message in the line. */
export function lineOf({ id, method, params, result, error }: Message): string {
  const message = { jsonrpc: "2.0", id, method, params, result, error };
  try {
    return JSON.stringify(message);
  } catch {
    const mark = (_key: string, value: unknown): unknown => (typeof value === "bigint" ? BIG + value : value);
    return JSON.stringify(message, mark).replace(MARKED, "$1");
  }
}

export function isId(value: unknown): value is Id {
  return typeof value === "string" || typeof value === "number" || typeof value === "bigint";
}

export function fieldsOf(value: unknown): Fields {
  return isJsonObject(value) ? value : {};
}

export function errorReply(code: number, message: string): Reply {
  return { error: { code, message } };
}

const RESERVED = "io.modelcontextprotocol/";
const ENVELOPE = ["protocolVersion", "clientInfo", "clientCapabilities"].map((name) => RESERVED + name);

/** From the 2026-07-28 revision on, each request names its revision. Earlier ones agree on it in `initialize`. */
export function revisionOf(params: Fields | undefined): string | undefined {
  const revision = fieldsOf(params?._meta)[`${RESERVED}protocolVersion`];
  return typeof revision === "string" ? revision : undefined;
}

/** What a request of the gateway's own needs, to be of the same era as the client's. */
export function envelopeOf(params: Fields): Fields {
  if (!revisionOf(params)) return {};
  return { _meta: Object.fromEntries(ENVELOPE.map((key) => [key, fieldsOf(params._meta)[key]])) };
}

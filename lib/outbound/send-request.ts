import { lookup } from "node:dns";
import { request as plainRequest, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import { request as secureRequest } from "node:https";
import type { LookupFunction } from "node:net";
import type { AllowedHost } from "@/lib/platform/allowed-hosts.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { VERSION } from "@/lib/platform/release.ts";
import { objectionToAddress, objectionToUrl } from "./guard.ts";

export interface OutboundRequest {
  url: string;
  method: string;
  headers?: Record<string, string>;
  body?: string;
  /** For everything from the lookup to the reply's last byte. */
  timeoutMs: number;
  maxReplyBytes: number;
  signal?: AbortSignal;
}

export interface OutboundReply {
  /** A redirect is a reply like any other: it is never followed. */
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** The reply went on past `maxReplyBytes`. */
  truncated: boolean;
}

/** Its message is safe to show and to keep: it holds nothing of the address. */
export class OutboundError extends Error {
  override readonly name = "OutboundError";
  readonly kind: "refused" | "timeout" | "aborted" | "failed";
  /** False if no connection was made, so that the receiver can't have acted. */
  mayHaveArrived = false;

  constructor(kind: OutboundError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

const CAUSES: Record<string, string> = {
  ENOTFOUND: "The host's name is not known",
  EAI_AGAIN: "The host's name could not be looked up",
  ECONNREFUSED: "Nothing is listening at the address",
  ECONNRESET: "The receiver closed the connection",
  EPROTO: "The receiver does not speak TLS",
};

/** The only way in which the console calls an address that a user gave it. Throws an OutboundError. */
export async function sendRequest(
  { config }: Pick<Platform, "config">,
  { url: address, method, headers, body, timeoutMs, maxReplyBytes, signal }: OutboundRequest,
): Promise<OutboundReply> {
  // Node doesn't look up a host that is an address already, so this is that host's only check.
  const objection = objectionToUrl(config.allowedHosts, address);
  if (objection) throw new OutboundError("refused", objection);

  const url = new URL(address);
  const ending = new AbortController();
  const late = `No whole answer came within ${timeoutMs / 1000} seconds.`;
  const timer = setTimeout(() => ending.abort(new OutboundError("timeout", late)), timeoutMs);
  // Not `AbortSignal.any`, which on Node 20 leaks for as long as the caller's signal lives.
  const abort = (): void => ending.abort(new OutboundError("aborted", "The request was broken off."));
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  let mayHaveArrived = false;
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = {
        method,
        headers: { "user-agent": `Pawly/${VERSION}`, ...headers },
        // A connection of its own: a pooled one might have been opened by someone who didn't check it.
        agent: false,
        lookup: guardedLookup(config.allowedHosts, url),
        signal: ending.signal,
      };
      const secure = url.protocol === "https:";
      (secure ? secureRequest : plainRequest)(url, options, resolve)
        .on("socket", (socket) =>
          socket.once(secure ? "secureConnect" : "connect", () => (mayHaveArrived = true)),
        )
        .on("error", reject)
        // After `101 Switching Protocols`, Node closes the request with neither a response nor an error.
        .on("close", () => reject(new Error("Closed")))
        .end(body);
    });
    const reply = await readReply(response, maxReplyBytes);
    ending.signal.throwIfAborted();
    return reply;
  } catch (error) {
    throw Object.assign(explain(ending.signal.reason ?? error), { mayHaveArrived });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/** The socket connects to what this hands it, so a name can't change its answer after the check. */
function guardedLookup(allowed: readonly AllowedHost[], url: URL): LookupFunction {
  return (host, options, done) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const objections = found.map(({ address }) => objectionToAddress(allowed, url, address));
      const permitted = found.filter((_, index) => objections[index] === undefined);
      const [first] = permitted;
      if (!first) return done(new OutboundError("refused", objections[0] ?? "The host has no address."), []);
      return options.all ? done(null, permitted) : done(null, first.address, first.family);
    });
}

async function readReply(response: IncomingMessage, maxBytes: number): Promise<OutboundReply> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > maxBytes) break;
  }
  const body = Buffer.concat(chunks, Math.min(size, maxBytes));
  return { status: response.statusCode ?? 0, headers: response.headers, body, truncated: size > maxBytes };
}

/** By code alone, since Node's own messages quote the host. */
function explain(error: unknown): OutboundError {
  if (error instanceof OutboundError) return error;
  const { code = "no code" } = error as { code?: string };
  const otherwise = /CERT|SIGNATURE/.test(code)
    ? "The receiver's certificate is not trusted"
    : "The request failed";
  return new OutboundError("failed", `${CAUSES[code] ?? otherwise} (${code}).`);
}

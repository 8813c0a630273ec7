import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { createParser } from "eventsource-parser";
import { messageOf } from "../../core/refusal.ts";
import { NoReply } from "../../runtime/endpoint.ts";
import type { Headers } from "./http-headers.ts";
import { LONGEST_MESSAGE, TOO_LONG } from "./lines.ts";

const MOST_REDIRECTS = 3;

export interface HttpRequest {
  method: "GET" | "POST" | "DELETE";
  headers: Headers;
  body?: string;
  signal?: AbortSignal;
}

/** Where an event stream can be taken up again, and after how long. */
export interface StreamPlace {
  lastEventId?: string;
  retryMs: number;
}

/** Not `fetch`, which gives up on five quiet minutes and can't tell whether a request left. */
export async function open(url: URL, given: HttpRequest, redirects = 0): Promise<IncomingMessage> {
  const { body, ...options } = given;
  const secure = url.protocol === "https:";
  let connected = false;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = (secure ? https : http).request(url, options, resolve).on("error", reject);
    request.on("socket", (socket) => {
      if (request.reusedSocket) connected = true;
      else socket.once(secure ? "secureConnect" : "connect", () => (connected = true));
    });
    request.end(body);
  }).catch((error: unknown) => {
    throw new NoReply((error as NodeJS.ErrnoException).code ?? messageOf(error), connected);
  });

  const { statusCode, headers } = response;
  const moved =
    (statusCode === 307 || statusCode === 308) && headers.location && new URL(headers.location, url);
  // Another origin must not get the credentials.
  if (!moved || moved.origin !== url.origin || redirects === MOST_REDIRECTS)
    return response.setEncoding("utf8");
  response.resume();
  return open(moved, given, redirects + 1);
}

export function isEventStream({ statusCode, headers }: IncomingMessage): boolean {
  return statusCode === 200 && /^text\/event-stream/i.test(headers["content-type"] ?? "");
}

export async function readBody(response: IncomingMessage): Promise<string> {
  let body = "";
  for await (const chunk of response) if ((body += chunk).length > LONGEST_MESSAGE) throw new Error(TOO_LONG);
  return body;
}

/** Resolves when the stream ends or breaks. */
export async function readEvents(
  response: IncomingMessage,
  place: StreamPlace,
  take: (data: string) => void,
): Promise<void> {
  let unread = 0;
  const parser = createParser({
    onRetry: (ms) => (place.retryMs = ms),
    onEvent: ({ id, event = "message", data }) => {
      unread = 0;
      place.lastEventId = id ?? place.lastEventId;
      if (data && event === "message") take(data);
    },
  });
  response.on("data", (chunk: string) => {
    if ((unread += chunk.length) > LONGEST_MESSAGE) response.destroy();
    else parser.feed(chunk);
  });
  await new Promise((resolve) => response.on("close", resolve));
}

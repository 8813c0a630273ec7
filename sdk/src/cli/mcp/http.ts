import type { IncomingMessage } from "node:http";
import { pause, within } from "../../core/gate/timing.ts";
import { messageOf } from "../../core/refusal.ts";
import { NoReply } from "../../runtime/endpoint.ts";
import { mirroredHeaders, withoutValues, type Headers } from "./http-headers.ts";
import {
  isEventStream,
  open,
  readBody,
  readEvents,
  type HttpRequest,
  type StreamPlace,
} from "./http-request.ts";
import {
  CANCELLED,
  fieldsOf,
  isId,
  lineOf,
  messagesIn,
  revisionOf,
  type Fields,
  type Id,
  type Message,
} from "./json-rpc.ts";
import { warn } from "./lines.ts";
import { LAST_WORK_MS, type Exit, type Listener, type Upstream } from "./upstream.ts";

const RETRY_MS = 1_000;
const GOODBYE_MS = 1_000;

interface OpenRequest {
  message: Message;
  controller: AbortController;
  done: Promise<void>;
}

/** A server that speaks Streamable HTTP, of either era. No request is ever sent twice. */
export class HttpUpstream implements Upstream {
  readonly exited: Promise<Exit>;
  readonly #url: URL;
  readonly #given: Headers;
  readonly #listener: Listener;
  readonly #session: Headers = {};
  readonly #open = new Map<Id, OpenRequest>();
  /** Requests can overtake each other, so all wait for the handshake. */
  #handshake: Promise<void> | undefined;
  #exit!: (exit: Exit) => void;

  constructor(url: URL, headers: Headers, listener: Listener) {
    this.#url = url;
    this.#given = headers;
    this.#listener = listener;
    this.exited = new Promise((resolve) => (this.#exit = resolve));
  }

  send(message: Message, inputSchema?: Fields): void {
    const { id, method, params } = message;
    // The newer era has no message for this: the request's stream is closed.
    if (method === CANCELLED && revisionOf(this.#drop(params?.requestId)?.params)) return;

    const requestId = method !== undefined && isId(id) ? id : undefined;
    const controller = new AbortController();
    const done = this.#post(message, inputSchema, controller.signal).then(
      () => this.#lose(requestId, new Error("it ended the request without an answer")),
      (error: unknown) => {
        if (requestId === undefined) warn(`A message did not reach the server: ${messageOf(error)}.`);
        this.#lose(requestId, error);
      },
    );
    if (requestId !== undefined) this.#open.set(requestId, { message, controller, done });
    if (method === "initialize") this.#handshake = done;
    if (method === "notifications/initialized") this.#handshake = done.then(() => void this.#listen());
  }

  end(): void {
    const awaited = [...this.#open.values()].filter(
      ({ message }) => message.method !== "subscriptions/listen",
    );
    void within(LAST_WORK_MS, Promise.all(awaited.map(({ done }) => done))).then(() => this.kill(0));
  }

  kill(exit: Exit): void {
    const goodbye = this.#session["mcp-session-id"] && this.#request({ method: "DELETE", headers: {} });
    void within(GOODBYE_MS, Promise.allSettled([goodbye])).then(() => this.#exit(exit));
  }

  async #post(message: Message, inputSchema: Fields | undefined, signal: AbortSignal): Promise<void> {
    await this.#handshake;
    const headers = { "content-type": "application/json", ...mirroredHeaders(message, inputSchema) };
    let response = await this.#request({ method: "POST", headers, body: lineOf(message), signal });
    if ((response.statusCode ?? 0) >= 300) return this.#refused(message, response);
    const session = response.headers["mcp-session-id"];
    if (message.method === "initialize" && session) this.#session["mcp-session-id"] = String(session);
    if (!isEventStream(response)) return this.#take(await readBody(response));

    // A server may close the stream of a long call, for the client to come back for the rest.
    const place: StreamPlace = { retryMs: RETRY_MS };
    while (isEventStream(response)) {
      await readEvents(response, place, (data) => this.#take(data));
      if (!place.lastEventId || !isId(message.id) || !this.#open.has(message.id)) return;
      await pause(place.retryMs);
      response = await this.#resume(place, signal).catch((error: unknown) => {
        throw new NoReply(messageOf(error), true);
      });
    }
    response.resume();
  }

  async #refused({ id }: Message, response: IncomingMessage): Promise<void> {
    const { statusCode = 0 } = response;
    const body = withoutValues(await readBody(response), this.#given);
    if (statusCode === 404 && this.#session["mcp-session-id"]) {
      // Only the client can begin another, which it does when it starts its server again.
      warn("The server has ended the session.");
      this.kill(1);
    }
    const [answer] = messagesIn(body);
    if (statusCode < 500 && answer?.id === id && answer?.error) return this.#take(body);
    const detail = answer?.error?.message;
    throw new NoReply(
      `HTTP ${statusCode}${typeof detail === "string" ? `, ${detail}` : ""}`,
      statusCode >= 500,
    );
  }

  /** The older era's stream for what the server says unasked. A server that has none refuses it. */
  async #listen(): Promise<void> {
    const place: StreamPlace = { retryMs: RETRY_MS };
    for (;;) {
      const response = await this.#resume(place).catch(() => undefined);
      if (response && isEventStream(response)) await readEvents(response, place, (data) => this.#take(data));
      else if (response && (response.resume().statusCode ?? 0) < 500) return;
      await pause(place.retryMs);
    }
  }

  #resume({ lastEventId }: StreamPlace, signal?: AbortSignal): Promise<IncomingMessage> {
    return this.#request({
      method: "GET",
      headers: lastEventId ? { "last-event-id": lastEventId } : {},
      signal,
    });
  }

  #request(request: HttpRequest): Promise<IncomingMessage> {
    const accept = "application/json, text/event-stream";
    return open(this.#url, {
      ...request,
      headers: { ...this.#given, accept, ...this.#session, ...request.headers },
    });
  }

  #take(text: string): void {
    for (const message of messagesIn(text)) {
      const { id, method, result } = message;
      if (method === undefined && isId(id)) {
        const revision =
          this.#open.get(id)?.message.method === "initialize" && fieldsOf(result).protocolVersion;
        if (typeof revision === "string") this.#session["mcp-protocol-version"] = revision;
        this.#open.delete(id);
      }
      this.#listener.hear(lineOf(message));
    }
  }

  #drop(id: unknown): Message | undefined {
    if (!isId(id)) return undefined;
    const request = this.#open.get(id);
    this.#open.delete(id);
    request?.controller.abort();
    return request?.message;
  }

  #lose(id: Id | undefined, error: unknown): void {
    if (id === undefined || !this.#open.delete(id)) return;
    // A path or a query can be a secret.
    const why = `No answer came from ${this.#url.origin}: ${messageOf(error)}.`;
    this.#listener.lose(id, why, !(error instanceof NoReply) || error.mayHaveArrived);
  }
}

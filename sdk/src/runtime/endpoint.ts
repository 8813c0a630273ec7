import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { after } from "../core/gate/timing.ts";
import { messageOf } from "../core/refusal.ts";
import { httpAddress } from "./http-address.ts";

export interface EndpointSettings {
  url: string | URL;
  token?: string;
  timeoutMs: number;
  maxResponseBytes: number;
}

export interface Reply {
  status: number;
  ok: boolean;
  /** Parsed if it is JSON, and otherwise the text. Undefined if empty. */
  body: unknown;
}

/** No whole reply came. */
export class NoReply extends Error {
  /** False only if no connection was made, so that the other side can't have acted. */
  readonly mayHaveArrived: boolean;

  constructor(message: string, mayHaveArrived: boolean) {
    super(message);
    this.mayHaveArrived = mayHaveArrived;
  }
}

/** A user's own HTTP service. It is asked once, its redirects are not followed, and its token stays in here. */
export class Endpoint {
  /** All of the address that an error may show, since a path or a query can be a secret. */
  readonly origin: string;
  readonly #url: URL;
  readonly #settings: EndpointSettings;

  constructor(settings: EndpointSettings) {
    const { url, token } = settings;
    this.#url = httpAddress(url, "The URL");
    if (this.#url.username || this.#url.password) {
      throw new TypeError("The URL can't hold a user name or a password. Pass `token` instead.");
    }
    if (token !== undefined && !(typeof token === "string" && /^[!-~]+$/.test(token))) {
      throw new TypeError("The token is empty, or holds spaces or other characters that a header can't.");
    }
    for (const name of ["timeoutMs", "maxResponseBytes"] as const) {
      if (!(settings[name] > 0)) throw new TypeError(`${name} must be a positive number.`);
    }
    this.origin = this.#url.origin;
    this.#settings = settings;
  }

  get(): Promise<Reply> {
    return this.#exchange("GET", {});
  }

  post(body: object, signal: AbortSignal, idempotencyKey?: string): Promise<Reply> {
    const headers = {
      "content-type": "application/json",
      ...(idempotencyKey && { "idempotency-key": idempotencyKey }),
    };
    return this.#exchange("POST", headers, JSON.stringify(body), signal);
  }

  put(body: object): Promise<Reply> {
    return this.#exchange("PUT", { "content-type": "application/json" }, JSON.stringify(body));
  }

  upload(file: Readable): Promise<Reply> {
    return this.#exchange("POST", { "content-type": "application/octet-stream" }, file);
  }

  async #exchange(
    method: string,
    given: object,
    body?: string | Readable,
    signal?: AbortSignal,
  ): Promise<Reply> {
    const { token, timeoutMs } = this.#settings;
    const secure = this.#url.protocol === "https:";
    const client = await (secure ? import("node:https") : import("node:http"));
    const headers = {
      accept: "application/json",
      ...given,
      ...(token && { authorization: `Bearer ${token}` }),
    };
    // A connection of its own tells a request that never left from one that may have arrived; `fetch` can't.
    const request = client.request(this.#url, { method, headers, signal, agent: false });
    let connected = false;
    request.on("socket", (socket) =>
      socket.once(secure ? "secureConnect" : "connect", () => (connected = true)),
    );

    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise<Reply>((resolve, reject) => {
        timer = after(timeoutMs, () => reject(new Error(`no answer in ${timeoutMs} ms`)));
        request.on("error", reject);
        request.on("response", (response) => void this.#read(response).then(resolve, reject));
        if (typeof body === "object") {
          // A file that is still going out has had no time to be answered.
          body
            .on("error", reject)
            .on("data", () => timer?.refresh())
            .pipe(request);
        } else request.end(body);
      });
    } catch (error) {
      throw new NoReply((error as NodeJS.ErrnoException).code ?? messageOf(error), connected);
    } finally {
      clearTimeout(timer);
      request.destroy();
    }
  }

  async #read(response: IncomingMessage): Promise<Reply> {
    const { maxResponseBytes } = this.#settings;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxResponseBytes) throw new Error(`its reply is over ${maxResponseBytes} bytes`);
      chunks.push(chunk);
    }
    const status = response.statusCode ?? 0;
    const text = new TextDecoder().decode(Buffer.concat(chunks));
    return { status, ok: status >= 200 && status < 300, body: text ? this.#parse(text) : undefined };
  }

  /** A service may echo its request, so the token is taken out, after JSON's escapes have been undone. */
  #parse(text: string): unknown {
    const { token } = this.#settings;
    const hide = (part: string): string => (token ? part.replaceAll(token, "[secret:token]") : part);
    try {
      return JSON.parse(text, (_key, value: unknown) => {
        if (typeof value === "string") return hide(value);
        if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
        return Object.fromEntries(Object.entries(value).map(([key, field]) => [hide(key), field]));
      });
    } catch {
      return hide(text);
    }
  }
}

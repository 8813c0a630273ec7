import type http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { BODY_REFUSED, RATE_LIMITED, UNEXPECTED_ANSWER, UNREACHABLE } from "../../core/gate/services.ts";
import { parseJsonObject } from "../../core/json.ts";
import { messageOf, Refusal, type Problem } from "../../core/refusal.ts";
import type { CloudSettings } from "./options.ts";
import { afterListening } from "./patient-timer.ts";

/** The request may have reached the console, but no answer of the console's came back. */
export class Unanswered extends Refusal {}

/** Failures that come before any byte of a request is sent. */
const NOT_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"];
/** What a firewall answers when it objects to a request's content. */
const FIREWALL_STATUSES = [403, 406];
const TIME_TO_ANSWER_MS = 500;
const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [100, 60_000];

interface Answered {
  status: number;
  body: string;
  retryAfter?: string;
}

export interface PostOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  /** A list that the console's answer has, and another server's would not. */
  expected: string;
}

/** JSON over one kept-alive connection. `node:http` rather than `fetch`: it is faster, and can be unref'd. */
export class Transport {
  readonly #settings: CloudSettings;
  readonly #client: Pick<typeof http, "Agent" | "request">;
  readonly #agent: http.Agent;
  readonly #background: boolean;
  #notBefore = 0;

  /** A request in the `background` doesn't keep the process alive. */
  constructor(settings: CloudSettings, { background }: { background: boolean }) {
    this.#settings = settings;
    // Not imported, so that a program with no console doesn't wait for them to load.
    this.#client = process.getBuiltinModule(
      /^https:/i.test(settings.apiUrl) ? "node:https" : "node:http",
    ) as typeof http;
    this.#agent = new this.#client.Agent({ keepAlive: true });
    this.#background = background;
  }

  /** Throws a Refusal: the console's own, or `console_unreachable` when no answer of the console's came. */
  async post<Answer>(path: string, body: string, options: PostOptions): Promise<Answer> {
    const { apiKey, apiUrl } = this.#settings;
    if (!/^[\x21-\x7e]+$/.test(apiKey)) {
      throw new Refusal("invalid_key", "The project key holds spaces or other characters that no key has.");
    }
    const { origin } = new URL(apiUrl);
    const unreachable = (cause: string): Refusal => {
      const Failure = NOT_CONNECTED.includes(cause) ? Refusal : Unanswered;
      return new Failure(UNREACHABLE, `The console at ${origin} could not be reached (${cause}).`);
    };
    const response = await this.#sendPolitely(path, body, options).catch((error: NodeJS.ErrnoException) => {
      throw unreachable(error.code ?? messageOf(error));
    });
    const { status } = response;
    const answer = parseJsonObject(response.body) as
      (Record<string, unknown> & { error?: Problem }) | undefined;
    if (status === 200 && answer && Array.isArray(answer[options.expected])) return answer as Answer;
    if (status === 200 || status >= 500)
      throw unreachable(answer?.error?.message ?? `it answered ${status}, not as Pawly does`);
    if (status === 429)
      throw new Refusal(RATE_LIMITED, `The console at ${origin} is taking no more requests for now.`);
    if (status === 413 || (FIREWALL_STATUSES.includes(status) && !answer?.error?.code)) {
      throw new Refusal(
        BODY_REFUSED,
        `${origin} answered ${status} to this request. A proxy in between may be refusing its size or content.`,
      );
    }
    if (answer?.error?.code && answer.error.code !== "not_found")
      throw new Refusal(answer.error.code, answer.error.message);
    // This is no outage that waiting would end.
    throw new Refusal(
      UNEXPECTED_ANSWER,
      `${origin} answered ${status}, not as Pawly does. Check PAWLY_API_URL.`,
    );
  }

  close(): void {
    this.#agent.destroy();
  }

  /** Sends nothing before a `Retry-After` has passed, and waits for that only if an answer could still be in time. */
  async #sendPolitely(path: string, body: string, options: PostOptions): Promise<Answered> {
    const deadline = Date.now() + options.timeoutMs;
    for (;;) {
      const wait = this.#notBefore - Date.now();
      if (wait > 0) {
        if (this.#notBefore + TIME_TO_ANSWER_MS > deadline) return { status: 429, body: "" };
        await sleep(wait, undefined, { signal: options.signal, ref: !this.#background });
      }
      const response = await this.#send(path, body, { ...options, timeoutMs: deadline - Date.now() });
      if (response.status !== 429 || response.retryAfter === undefined) return response;
      // Spread out, so that the processes which share a key don't all come back at once.
      this.#notBefore = Date.now() + waitAskedFor(response.retryAfter) * (1 + Math.random() / 4);
    }
  }

  #send(path: string, body: string, { timeoutMs, signal }: PostOptions): Promise<Answered> {
    const { apiKey, apiUrl } = this.#settings;
    let stopTimer: () => void;
    return new Promise<Answered>((resolve, reject) => {
      const headers = { authorization: `Bearer ${apiKey}`, "content-type": "application/json" };
      const request = this.#client.request(apiUrl + path, {
        method: "POST",
        agent: this.#agent,
        headers,
        signal,
      });
      stopTimer = afterListening(timeoutMs, () => request.destroy(new Error(`no answer in ${timeoutMs} ms`)));
      if (this.#background) request.on("socket", (socket) => socket.unref());
      request.on("error", reject);
      request.on("response", (response) => {
        const { statusCode: status = 0, headers } = response;
        const { text } = process.getBuiltinModule("node:stream/consumers");
        text(response).then(
          (answer) => resolve({ status, body: answer, retryAfter: headers["retry-after"] }),
          reject,
        );
      });
      request.end(body);
    }).finally(() => stopTimer());
  }
}

/** The header holds seconds or a date. */
function waitAskedFor(retryAfter: string): number {
  const ms = Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now() || 0;
  return Math.min(Math.max(ms, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
}

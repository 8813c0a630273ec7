import type { IncomingMessage } from "node:http";
import { MAX_BODY_BYTES } from "@/sdk/src/core/protocol/limits.ts";

const ARRIVAL_MS = 5 * 60_000;

const timers = new WeakMap<IncomingMessage, NodeJS.Timeout>();

/** In place of Node's own limit, which can't be extended for one request. */
export function limitArrival(request: IncomingMessage): void {
  const timer = setTimeout(() => request.complete || request.destroy(), ARRIVAL_MS).unref();
  timers.set(request, timer);
  request.once("close", () => clearTimeout(timer));
}

/** A streamed body, which gets the time anew for each 8 MB. */
export async function* streamOf(request: IncomingMessage): AsyncGenerator<Buffer> {
  let bytes = 0;
  // An operation that stops reading must leave the connection open for its answer.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > MAX_BODY_BYTES) {
      bytes = 0;
      timers.get(request)?.refresh();
    }
    yield chunk;
  }
}

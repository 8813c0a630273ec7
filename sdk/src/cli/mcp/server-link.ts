import { OutcomeUnknown } from "../../core/gate/outcome-unknown.ts";
import { randomId } from "../../runtime/crypto.ts";
import { CANCELLED, type Fields, type Id, type Message, type Reply } from "./json-rpc.ts";
import type { Upstream } from "./upstream.ts";

interface Awaited {
  resolve(reply: Reply): void;
  reject(error: Error): void;
}

/** The gateway's own requests. They have ids of their own, so no id that a client picks can draw their answers. */
export class ServerLink {
  readonly #upstream: Upstream;
  readonly #prefix = `pawly-${randomId().slice(0, 8)}-`;
  readonly #awaited = new Map<Id, Awaited>();
  #count = 0;
  #isGone = false;

  constructor(upstream: Upstream) {
    this.#upstream = upstream;
  }

  /** Rejects with OutcomeUnknown if the server may have acted, but gave no answer. */
  request(method: string, params: Fields, signal?: AbortSignal, inputSchema?: Fields): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#isGone) throw new Error("The server has ended.");
      if (signal?.aborted) throw new Error("The client cancelled the call before it was sent.");
      const id = this.#prefix + ++this.#count;
      this.#upstream.send({ id, method, params }, inputSchema);
      this.#awaited.set(id, { resolve, reject });
      signal?.addEventListener("abort", () => {
        if (!this.#awaited.has(id)) return;
        this.#upstream.send({ method: CANCELLED, params: { requestId: id, reason: signal.reason } });
        this.lose(id, "The client cancelled the call after it was sent.", true);
      });
    });
  }

  owns(id: unknown): id is string {
    return typeof id === "string" && id.startsWith(this.#prefix);
  }

  settle(id: Id, { result, error }: Message): void {
    this.#awaited.get(id)?.resolve(error ? { error } : { result });
    this.#awaited.delete(id);
  }

  lose(id: Id, why: string, mayHaveRun: boolean): void {
    this.#awaited.get(id)?.reject(mayHaveRun ? new OutcomeUnknown(why) : new Error(why));
    this.#awaited.delete(id);
  }

  close(): void {
    this.#isGone = true;
    for (const id of this.#awaited.keys()) this.lose(id, "The server ended before it answered.", true);
  }
}

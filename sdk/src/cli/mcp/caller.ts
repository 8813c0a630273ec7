import { fieldsOf, isId, lineOf, type Fields, type Id, type Reply } from "./json-rpc.ts";
import { writeLine } from "./lines.ts";

export const PROGRESS = "notifications/progress";

/** A request of the client's that the gateway answers itself. */
export class Caller {
  readonly id: Id;
  readonly params: Fields;
  readonly progressToken: unknown;
  /** How many times the gateway has told of progress, which the server's own figures must go on from. */
  progressTold = 0;
  /** Resolves once nothing more has to be sent to the server for it. */
  readonly departed: Promise<void>;
  depart!: () => void;
  readonly #controller = new AbortController();
  #onEnd: (() => void) | undefined;

  constructor(id: Id, params: Fields, onEnd: () => void) {
    this.id = id;
    this.params = params;
    this.progressToken = fieldsOf(params._meta).progressToken;
    this.departed = new Promise((resolve) => (this.depart = resolve));
    this.#onEnd = onEnd;
  }

  /** Aborts when the client cancels. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Only the first answer is sent, and none after a cancellation. */
  answer(reply: Reply): void {
    if (this.#onEnd) writeLine(lineOf({ id: this.id, ...reply }));
    this.#end();
  }

  cancel(reason: unknown): void {
    this.#end();
    this.#controller.abort(typeof reason === "string" ? reason : "Cancelled");
  }

  tellProgress(message: string): void {
    const { progressToken } = this;
    if (!isId(progressToken) || !this.#onEnd) return;
    writeLine(
      lineOf({ method: PROGRESS, params: { progressToken, progress: this.progressTold++, message } }),
    );
  }

  #end(): void {
    this.#onEnd?.();
    this.#onEnd = undefined;
    this.depart();
  }
}

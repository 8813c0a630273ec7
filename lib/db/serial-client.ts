import pg from "pg";

/**
 * Prisma reads a query's relations side by side, on a transaction's one connection too. pg queues them, but
 * warns that it will stop doing so.
 */
export class SerialClient extends pg.Client {
  #last: Promise<unknown> = Promise.resolve();

  // `never` fits each of pg's overloads.
  override query(...given: unknown[]): never {
    const send = (): unknown => Reflect.apply(super.query, this, given);
    // The pool's own form, on a connection that nothing else has.
    if (typeof given.at(-1) === "function") return send() as never;
    return (this.#last = this.#last.then(send, send)) as never;
  }
}

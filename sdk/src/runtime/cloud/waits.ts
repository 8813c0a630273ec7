/** One Pawly's waits on what it shares with others, so that closing it ends only its own. */
export class Waits {
  closed = false;
  readonly #controllers = new Set<AbortController>();

  /** `wait` gets a signal that aborts with the caller's, or on closing. Undefined if this is closed already. */
  async run<Result>(
    wait: (signal: AbortSignal) => Promise<Result>,
    given?: AbortSignal,
  ): Promise<Result | undefined> {
    if (this.closed) return undefined;
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    given?.addEventListener("abort", abort);
    this.#controllers.add(controller);
    try {
      const waiting = wait(controller.signal);
      if (given?.aborted) abort();
      return await waiting;
    } finally {
      given?.removeEventListener("abort", abort);
      this.#controllers.delete(controller);
    }
  }

  close(): void {
    this.closed = true;
    for (const controller of this.#controllers) controller.abort();
  }
}

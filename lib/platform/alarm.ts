import type { Platform } from "./platform.ts";

/** Wakes a held request or a stream. Make it before the first read, so that no signal falls in between. */
export class Alarm {
  readonly #ends: AbortSignal[];
  readonly #signals: Platform["signals"];
  readonly #stops: (() => void)[] = [];
  readonly #rung = new Set<string>();
  #wake: (() => void) | undefined;
  readonly #onEnd = (): void => this.#wake?.();

  constructor(
    { signals, stopping }: Platform,
    topics: readonly string[],
    disconnected: AbortSignal | undefined,
  ) {
    this.#ends = disconnected ? [stopping, disconnected] : [stopping];
    for (const end of this.#ends) end.addEventListener("abort", this.#onEnd);
    this.#signals = signals;
    this.add(topics);
  }

  add(topics: readonly string[]): void {
    const stop = this.#signals.listen(topics, (topic) => {
      this.#rung.add(topic);
      this.#wake?.();
    });
    this.#stops.push(stop);
  }

  /** The client has gone, or the console is stopping. */
  get ended(): boolean {
    return this.#ends.some(({ aborted }) => aborted);
  }

  /** The topics that rang since the last call; none if `ms` passed first. */
  async next(ms: number): Promise<string[]> {
    if (this.#rung.size === 0 && !this.ended) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => (timer = setTimeout((this.#wake = resolve), ms)));
      clearTimeout(timer);
    }
    const rung = [...this.#rung];
    this.#rung.clear();
    return rung;
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
    for (const end of this.#ends) end.removeEventListener("abort", this.#onEnd);
  }
}

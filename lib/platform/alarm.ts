import { perConsole, type Platform } from "./platform.ts";

/** Adding a listener to a signal takes longer for each that it has, so thousands of alarms share one. */
const wakeOnStop = perConsole("alarms", ({ stopping }) => {
  const wakes = new Set<() => void>();
  stopping.addEventListener("abort", () => wakes.forEach((wake) => wake()));
  return wakes;
});

/** Wakes a held request or a stream. Make it before the first read, so that no signal falls in between. */
export class Alarm {
  readonly #platform: Platform;
  readonly #disconnected: AbortSignal | undefined;
  readonly #stops: (() => void)[] = [];
  readonly #rung = new Set<string>();
  #wake: (() => void) | undefined;
  readonly #onEnd = (): void => this.#wake?.();

  constructor(platform: Platform, topics: readonly string[], disconnected: AbortSignal | undefined) {
    this.#platform = platform;
    this.#disconnected = disconnected;
    wakeOnStop(platform).add(this.#onEnd);
    disconnected?.addEventListener("abort", this.#onEnd);
    this.add(topics);
  }

  add(topics: readonly string[]): void {
    const stop = this.#platform.signals.listen(topics, (topic) => {
      this.#rung.add(topic);
      this.#wake?.();
    });
    this.#stops.push(stop);
  }

  /** The client has gone, or the console is stopping. */
  get ended(): boolean {
    return this.#platform.stopping.aborted || this.#disconnected?.aborted === true;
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
    wakeOnStop(this.#platform).delete(this.#onEnd);
    this.#disconnected?.removeEventListener("abort", this.#onEnd);
  }
}

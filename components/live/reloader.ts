import { pause } from "./pause.ts";

const SPACING_MS = 150;
const RETRY_MS = 2_000;

/** Runs one read at a time, however often it is asked, and never leaves a change unread. */
export class Reloader {
  readonly #read: (signal: AbortSignal) => Promise<void>;
  readonly #evenUnseen: boolean;
  #stale = false;
  #reading: AbortController | undefined;

  constructor(read: (signal: AbortSignal) => Promise<void>, evenUnseen = false) {
    this.#read = read;
    this.#evenUnseen = evenUnseen;
  }

  markStale(): void {
    this.#stale = true;
    void this.catchUp();
  }

  /** Drops the read under way, and any that was due. */
  cancel(): void {
    this.#stale = false;
    this.#reading?.abort();
    this.#reading = undefined;
  }

  /** A tab that nobody can see waits until it is shown, unless it was told not to. */
  async catchUp(): Promise<void> {
    while (this.#stale && !this.#reading && (this.#evenUnseen || !document.hidden)) {
      this.#stale = false;
      const { signal } = (this.#reading = new AbortController());
      const failed = await this.#read(signal).then(
        () => false,
        () => !signal.aborted,
      );
      this.#stale ||= failed;
      await pause(failed ? RETRY_MS : SPACING_MS);
      if (signal.aborted) return;
      this.#reading = undefined;
    }
  }
}

import { createInterface } from "node:readline";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { ReadStream, WriteStream } from "node:tty";
import { visible } from "../../core/text/visible.ts";

/** No question is put until the keys have been still for this long. */
const QUIET_MS = 300;
const CONTROL_C = "\u0003";

/** One terminal, which one request holds at a time. */
export class Keyboard {
  static readonly #all = new WeakMap<ReadStream, Keyboard>();
  /** Set when a request went away while it was on the screen, so that its answer may still come. */
  owesAnswer = false;
  readonly #input: ReadStream;
  readonly #output: WriteStream;
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(input: ReadStream, output: WriteStream) {
    this.#input = input;
    this.#output = output;
  }

  /** Reviewers that read the same input share its queue. */
  static of(input: ReadStream, output: WriteStream): Keyboard {
    const keyboard = Keyboard.#all.get(input) ?? new Keyboard(input, output);
    Keyboard.#all.set(input, keyboard);
    return keyboard;
  }

  /** Runs `talk` after those before it, and then leaves the input as it was found. */
  hold<T>(talk: () => Promise<T>): Promise<T> {
    const input = this.#input;
    const turn = this.#queue.then(async () => {
      const { isRaw, readableFlowing } = input;
      try {
        return await talk();
      } finally {
        if (input.readable) input.setRawMode(isRaw)[readableFlowing ? "resume" : "pause"]();
      }
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /** Whatever the lines hold, they are only printed. */
  say(...lines: string[]): void {
    this.#output.write(lines.map((line) => `${visible(line)}\n`).join(""));
  }

  /** Drops all that was typed before now. Raw mode also brings out a line that has no Enter yet. */
  async dropTyped(signal: AbortSignal): Promise<void> {
    let typed = true;
    const drop = (keys: Buffer | string): void => {
      typed = true;
      if (keys.includes(CONTROL_C)) interrupt();
    };
    this.#requireOpen();
    this.#input.setRawMode(true).on("data", drop).resume();
    try {
      while (typed) {
        typed = false;
        await setTimeout(QUIET_MS, undefined, { signal });
        // In a busy process the timer can fire before waiting keys were read.
        await setImmediate();
      }
    } finally {
      this.#input.off("data", drop);
    }
  }

  /** The next line. Rejects if the input ends or the signal aborts. */
  async ask(question: string, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    this.#requireOpen();
    const lines = createInterface({ input: this.#input, output: this.#output, historySize: 0, signal });
    try {
      return await new Promise<string>((resolve, reject) => {
        lines.on("error", reject);
        lines.on("close", () => reject(new Error("the terminal closed before an answer came.")));
        lines.on("SIGINT", () => {
          lines.close();
          interrupt();
        });
        lines.question(visible(question), (line) => resolve(line.trim()));
      });
    } finally {
      lines.close();
    }
  }

  #requireOpen(): void {
    if (!this.#input.readable) throw new Error("the terminal is closed.");
  }
}

/** In raw mode Ctrl-C is only a key, so the signal that it stands for is raised here. */
function interrupt(): void {
  process.kill(process.pid, "SIGINT");
}

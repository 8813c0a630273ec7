import { firstAfter } from "./tally.ts";

/** What is to happen later in a past that is being played through. */
export class Agenda {
  readonly #times: number[] = [];
  readonly #steps: ((now: number) => void)[] = [];

  add(time: number, step: (now: number) => void): void {
    const place = firstAfter(this.#times, time);
    this.#times.splice(place, 0, time);
    this.#steps.splice(place, 0, step);
  }

  /** Takes the steps that are due by `time` in order, with those that they add. */
  runUntil(time: number): void {
    while ((this.#times[0] ?? Infinity) <= time) this.#steps.shift()?.(this.#times.shift() ?? time);
  }
}

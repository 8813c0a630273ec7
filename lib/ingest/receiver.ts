import { z } from "zod";
import { KnownSecrets } from "@/lib/actions/known-secrets.ts";
import { problemSchema } from "@/lib/ledger/schemas.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { Intake } from "@/sdk/src/core/audit/intake.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import { attempt, isRefusal, type Problem } from "@/sdk/src/core/refusal.ts";
import { readEvent } from "./read-event.ts";
import { storeEvents, type Destination } from "./store-events.ts";

/** Short pieces, since each holds up the project's calls. */
export const PIECE_EVENTS = 500;
const PIECE_CHARACTERS = 2 ** 20;
const MOST_PROBLEMS = 1_000;

export const intakeSchema: z.ZodType<Intake> = z
  .object({
    accepted: z.int(),
    duplicates: z.int().describe("Events that the console had already."),
    skipped: z.int(),
    problems: z
      .array(
        problemSchema.extend({
          line: z.int().optional().describe("From 1."),
          index: z.int().optional().describe("In an array, from 0."),
        }),
      )
      .describe("Why the first 1,000 were skipped."),
  })
  .meta({ id: "Intake" });

export type Place = { line: number } | { index: number };

/** Takes events in, a piece at a time, and keeps count. A bad one is noted and stops no other. */
export class Receiver {
  readonly intake: Intake = { accepted: 0, duplicates: 0, skipped: 0, problems: [] };
  readonly #to: Destination;
  readonly #admit: ((agent: string) => void) | undefined;
  readonly #secrets = new KnownSecrets();
  #piece: { event: ActionEvent; place: Place }[] = [];
  #characters = 0;

  /** `admit` refuses an agent that the sender may not speak for. */
  constructor(to: Destination, admit?: (agent: string) => void) {
    this.#to = to;
    this.#admit = admit;
  }

  /** True once it is time to flush. */
  add(place: Place, value: Json | undefined, characters: number): boolean {
    const event = attempt(() => {
      const read = readEvent(this.#to.platform, this.#to.projectId, value);
      this.#admit?.(read.agent);
      return read;
    });
    if (isRefusal(event)) this.skip(place, event.problem);
    else this.#piece.push({ event, place });
    // Bad events count too, so that a run of them doesn't keep the console from other work.
    return (this.#characters += Math.max(characters, PIECE_CHARACTERS / PIECE_EVENTS)) >= PIECE_CHARACTERS;
  }

  skip(place: Place, problem: Problem): void {
    if (++this.intake.skipped <= MOST_PROBLEMS) this.intake.problems.push({ ...place, ...problem });
  }

  async flush(): Promise<void> {
    const piece = this.#piece.splice(0);
    this.#characters = 0;
    if (piece.length === 0) return new Promise(setImmediate);
    const results = await storeEvents(
      this.#to,
      piece.map(({ event }) => event),
      this.#secrets,
    );
    for (const [index, { place }] of piece.entries()) {
      const result = results[index];
      if (isRefusal(result)) this.skip(place, result.problem);
      else this.intake[result ? "accepted" : "duplicates"]++;
    }
    this.intake.problems.sort(
      (one, other) => (one.line ?? one.index ?? 0) - (other.line ?? other.index ?? 0),
    );
  }
}

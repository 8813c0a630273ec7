import { isOpen } from "../../core/action/action.ts";
import type { ActionEvent } from "../../core/action/event.ts";
import type { Alert } from "../../core/call.ts";
import type { HearCommand, Reply, ReportCommand, Word } from "../../core/protocol/commands.ts";
import type { Problem } from "../../core/refusal.ts";
import { warn } from "../warn.ts";
import type { CloudSettings } from "./options.ts";
import { Spool, type SpoolFile } from "./spool.ts";

const ADOPT_EVERY_MS = 30_000;

export interface Parcel {
  /** The command, as JSON. */
  line: string;
  /** Commands on different subjects may arrive in any order. One with none keeps its place among all. */
  subject?: string;
  file?: SpoolFile;
  /** Tells a caller that waits because the disk wouldn't take the command. */
  settle?(failure: Problem | undefined): void;
}

/** Commands that must reach the console some time: outcomes and reported events. They keep their order. */
export class Outbox {
  readonly #spool: Spool;
  readonly #maxSpoolMb: number;
  readonly #onPost: (urgent: boolean) => void;
  readonly #turnedAway = new Map<string, Problem>();
  #parcels: Parcel[] = [];
  #aside: Parcel[] = [];
  #characters = 0;
  #adoptedAt: number | undefined;
  #failure: Problem | undefined;

  /** `onPost` asks for a delivery; an urgent one has a caller waiting on it. */
  constructor({ spoolDir, maxSpoolMb }: CloudSettings, onPost: (urgent: boolean) => void) {
    this.#spool = new Spool(spoolDir);
    this.#maxSpoolMb = maxSpoolMb;
    this.#onPost = onPost;
  }

  get parcels(): readonly Parcel[] {
    return this.#parcels;
  }

  /** Why no new call may begin. Those under way still get their records in. */
  get full(): Problem | undefined {
    if (this.#characters <= this.#maxSpoolMb * 2 ** 20) return undefined;
    const message = `Over ${this.#maxSpoolMb} MB of records are waiting for the console. Calls go on once they are delivered.`;
    return { code: "spool_full", message };
  }

  get hasSetAside(): boolean {
    return this.#aside.length > 0;
  }

  /** Resolves once the command is on disk or with the console. An alert of level `error` means neither. */
  async post(
    command: Word | HearCommand | ReportCommand,
    later: boolean,
    subject?: string,
  ): Promise<Alert | undefined> {
    const refusal = command.op === "report" && this.#turnAway(command.event);
    if (refusal) return alertOf("error", refusal);
    const line = JSON.stringify(command);
    const parcel: Parcel = { line, subject, file: this.#spool.append(line) };
    this.#parcels.push(parcel);
    this.#characters += line.length;
    const safeEnough = parcel.file !== undefined || later;
    this.#onPost(!safeEnough);
    if (safeEnough) return this.#failure && alertOf("warning", this.#failure);
    const failure = await new Promise<Problem | undefined>((resolve) => (parcel.settle = resolve));
    return failure && alertOf("error", failure);
  }

  /** An action that found the spool full doesn't run, and its later events would have nothing to follow. */
  #turnAway({ action_id, version, status }: ActionEvent): Problem | undefined {
    const refusal = version === 1 ? this.full : this.#turnedAway.get(action_id);
    if (refusal && isOpen(status)) this.#turnedAway.set(action_id, refusal);
    else if (refusal) this.#turnedAway.delete(action_id);
    return refusal;
  }

  get adoptionIsDue(): boolean {
    return Date.now() - (this.#adoptedAt ?? 0) >= ADOPT_EVERY_MS;
  }

  /** Takes over what other processes left on disk, and what was set aside. Not while a batch is on its way. */
  adopt(): void {
    const first = this.#adoptedAt === undefined;
    if (!this.adoptionIsDue) return;
    this.#adoptedAt = Date.now();
    const adopted = [...this.#spool.adopt(!first)];
    for (const { line } of adopted) this.#characters += line.length;
    this.#parcels = [...adopted, ...this.#aside.splice(0), ...this.#parcels];
  }

  /** The console answered for these parcels, which lie side by side here. Its replies begin with theirs. */
  delivered(parcels: readonly Parcel[], replies: readonly Reply[]): void {
    this.#failure = undefined;
    this.#take(parcels.slice(0, replies.length)).forEach((parcel, index) => {
      const error = replies[index]?.error;
      if (error) warn(`The console refused a record: ${error.message}`);
      this.#characters -= parcel.line.length;
      if (parcel.file) this.#spool.delivered(parcel.file);
      parcel.settle?.(error);
    });
  }

  /** The parcel can't get through. It stays on disk and is tried again now and then. */
  setAside(parcel: Parcel, failure: Problem): void {
    this.#aside.push(...this.#take([parcel]));
    this.#failure = failure;
    parcel.settle?.(failure);
    warn(`A record could not be delivered, and is kept. ${failure.message}`);
  }

  /** Nothing was delivered. The parcels stay, but nobody waits for them any longer. */
  failed(failure: Problem): void {
    this.#failure = failure;
    for (const parcel of this.#parcels) parcel.settle?.(failure);
  }

  #take(parcels: readonly Parcel[]): Parcel[] {
    return parcels[0] ? this.#parcels.splice(this.#parcels.indexOf(parcels[0]), parcels.length) : [];
  }

  rest(): void {
    this.#spool.rest();
  }

  close(): void {
    this.#spool.close();
  }
}

function alertOf(level: "warning" | "error", cause: Problem): Alert {
  return level === "warning"
    ? { level, code: "audit_delayed", message: `${cause.message} Records are kept and delivered later.` }
    : {
        level,
        code: "audit_unavailable",
        message: `The record is neither on disk nor delivered. ${cause.message}`,
      };
}

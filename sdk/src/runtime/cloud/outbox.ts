import { isOpen } from "../../core/action/action.ts";
import type { ActionEvent } from "../../core/action/event.ts";
import type { Alert } from "../../core/call.ts";
import type { Durability } from "../../core/gate/services.ts";
import { DAY_MS } from "../../core/pawprint/duration.ts";
import type { HearCommand, Reply, ReportCommand, Word } from "../../core/protocol/commands.ts";
import type { Problem } from "../../core/refusal.ts";
import { warn } from "../warn.ts";
import type { CloudSettings } from "./options.ts";
import { Spool, type SpoolFile } from "./spool.ts";

const ADOPT_EVERY_MS = 30_000;
export const LONGEST_BACKOFF_MS = 5_000;

type Posted = Word | HearCommand | ReportCommand;

export interface Parcel {
  /** The command, as JSON. */
  line: string;
  actionId: string | undefined;
  /** Commands on different subjects may arrive in any order. One with none keeps its place among all. */
  subject?: string;
  file?: SpoolFile;
  /** Set once a proxy has refused it. */
  refused?: boolean;
  /** Set while a caller waits for its delivery. */
  settle?(alert: Alert | undefined): void;
}

/** Commands that must reach the console some time: outcomes and reported events. An action's keep their order. */
export class Outbox {
  readonly #spool: Spool;
  readonly #settings: CloudSettings;
  readonly #onPost: (urgent: boolean) => void;
  readonly #turnedAway = new Map<string, Problem>();
  #parcels: Parcel[] = [];
  /** By action: the parcels that can't get through for now. */
  readonly #aside = new Map<string | undefined, Parcel[]>();
  #retry: NodeJS.Timeout | undefined;
  #awaited = 0;
  #characters = 0;
  #adoptedAt: number | undefined;
  #failure: { cause: Problem; at: number } | undefined;

  /** `onPost` asks for a delivery; an urgent one has a caller waiting on it. */
  constructor(settings: CloudSettings, onPost: (urgent: boolean) => void) {
    this.#spool = new Spool(settings.spoolDir);
    this.#settings = settings;
    this.#onPost = onPost;
  }

  get parcels(): readonly Parcel[] {
    return this.#parcels;
  }

  /** Why no new call may begin. Those under way still get their records in. */
  get full(): Problem | undefined {
    const { maxSpoolMb } = this.#settings;
    if (this.#characters <= maxSpoolMb * 2 ** 20) return undefined;
    const message = `Over ${maxSpoolMb} MB of records are waiting for the console. Calls go on once they are delivered.`;
    return { code: "spool_full", message };
  }

  get hasSetAside(): boolean {
    return this.#aside.size > 0;
  }

  /** How many callers wait for a parcel's delivery. */
  get awaited(): number {
    return this.#awaited;
  }

  /** Resolves once the command is as safe as was asked, or can't be made so. An `error` alert means that it is lost. */
  async post(command: Posted, durability: Durability, subject?: string): Promise<Alert | undefined> {
    const refusal = command.op === "report" && this.#turnAway(command.event);
    if (refusal) return unstored(refusal);
    const line = JSON.stringify(command);
    const parcel: Parcel = { line, actionId: actionIdOf(command), subject, file: this.#spool.append(line) };
    const waits =
      durability !== "queued" && (!parcel.file || (durability === "delivered" && !this.#isInOutage));
    this.#restore(parcel.actionId);
    this.#parcels.push(parcel);
    this.#characters += line.length;
    this.#onPost(waits);
    if (!waits) return this.#failure && delayed(this.#failure.cause);
    this.#awaited++;
    return new Promise((resolve) => (parcel.settle = resolve));
  }

  /** While earlier records keep failing, each call would only wait out the same timeout again. */
  get #isInOutage(): boolean {
    const sinceFailure = Date.now() - (this.#failure?.at ?? -Infinity);
    return this.#parcels.length > 0 && sinceFailure < LONGEST_BACKOFF_MS + this.#settings.timeoutMs;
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

  /** Takes over what other processes left on disk. */
  adopt(): void {
    const first = this.#adoptedAt === undefined;
    if (!this.adoptionIsDue) return;
    this.#adoptedAt = Date.now();
    for (const { line, command, file } of this.#spool.adopt(!first)) {
      const actionId = actionIdOf(command);
      this.#restore(actionId);
      this.#parcels.push({ line, actionId, file });
      this.#characters += line.length;
    }
  }

  /** The console answered for these parcels, which lie side by side here. Its replies begin with theirs. */
  delivered(parcels: readonly Parcel[], replies: readonly Reply[]): void {
    this.#failure = undefined;
    const answered = parcels.slice(0, replies.length);
    if (answered[0]) this.#parcels.splice(this.#parcels.indexOf(answered[0]), answered.length);
    answered.forEach((parcel, index) => {
      const error = replies[index]?.error;
      if (error && mayFollowLater(parcel, error)) return this.#setAside([parcel], error);
      this.#settle(parcel, error && this.#keepRefused(parcel, error));
      this.#characters -= parcel.line.length;
      if (parcel.file) this.#spool.delivered(parcel.file);
    });
  }

  /** A proxy refused this parcel alone. After a second time it is set aside, with all that must follow it. */
  refused(parcel: Parcel, cause: Problem): void {
    if (!parcel.refused) return void (parcel.refused = true);
    const isOwn = ({ actionId }: Parcel): boolean => actionId === parcel.actionId;
    this.#setAside(this.#parcels.filter(isOwn), cause);
    this.#parcels = this.#parcels.filter((each) => !isOwn(each));
  }

  /** Nothing was delivered. The parcels stay, but nobody waits for them any longer. */
  failed(cause: Problem): void {
    this.#failure = { cause, at: Date.now() };
    if (this.#awaited > 0) for (const parcel of this.#parcels) this.#giveUpWaiting(parcel, cause);
  }

  /** Puts all that was set aside back in line. */
  restoreAll(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    for (const actionId of this.#aside.keys()) this.#restore(actionId);
  }

  rest(): void {
    this.#spool.rest();
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#spool.close();
  }

  #restore(actionId: string | undefined): void {
    const parcels = this.#aside.get(actionId);
    if (!parcels) return;
    this.#aside.delete(actionId);
    this.#parcels.push(...parcels);
  }

  /** They stay on disk, and are tried again with their action's next record, and now and then. */
  #setAside(parcels: readonly Parcel[], cause: Problem): void {
    for (const parcel of parcels) {
      this.#aside.set(parcel.actionId, [...(this.#aside.get(parcel.actionId) ?? []), parcel]);
      this.#giveUpWaiting(parcel, cause);
    }
    if (this.#retry) return;
    warn(`A record could not be delivered, and is kept. ${cause.message}`);
    this.#retry = setTimeout(() => {
      this.restoreAll();
      this.#onPost(false);
    }, ADOPT_EVERY_MS).unref();
  }

  /** The console will never take it, so it leaves the queue for a file that a person can read. */
  #keepRefused({ line }: Parcel, { message }: Problem): Alert {
    const path = this.#spool.keepRefused(line);
    const told = `The console refused a record: ${message}${path ? ` It is kept in ${path}.` : ""}`;
    warn(told);
    return { level: "error", code: "audit_unavailable", message: told };
  }

  #giveUpWaiting(parcel: Parcel, cause: Problem): void {
    if (parcel.settle) this.#settle(parcel, parcel.file ? delayed(cause) : unstored(cause));
  }

  #settle(parcel: Parcel, alert: Alert | undefined): void {
    if (!parcel.settle) return;
    parcel.settle(alert);
    parcel.settle = undefined;
    this.#awaited--;
  }
}

/** A line on disk may hold any JSON. */
function actionIdOf(command: unknown): string | undefined {
  const { event, action_id } = (command ?? {}) as { event?: ActionEvent; action_id?: string };
  return event?.action_id ?? action_id;
}

/** An action's first event may still be on its way, in a file that another process is delivering. */
function mayFollowLater({ line }: Parcel, { code }: Problem): boolean {
  const { event } = code === "unknown_action" ? (JSON.parse(line) as Partial<ReportCommand>) : {};
  return event !== undefined && Date.now() - Date.parse(event.at) < DAY_MS;
}

function delayed({ message }: Problem): Alert {
  return {
    level: "warning",
    code: "audit_delayed",
    message: `${message} Records are kept and delivered later.`,
  };
}

function unstored({ message }: Problem): Alert {
  return {
    level: "error",
    code: "audit_unavailable",
    message: `The record is neither on disk nor delivered. ${message}`,
  };
}

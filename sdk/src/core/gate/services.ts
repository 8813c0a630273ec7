import type { ActionStatus, Executor } from "../action/action.ts";
import type { ActionEvent } from "../action/event.ts";
import type { Digest } from "../action/identity.ts";
import type { Rules } from "../action/rules.ts";
import type { ActionView } from "../action/view.ts";
import type { Alert, Call } from "../call.ts";
import type { JsonObject } from "../json.ts";
import type { Command, HearCommand, Lease, Reply, Word } from "../protocol/commands.ts";
import type { Problem } from "../refusal.ts";
import type { Route, Router } from "../routing/router.ts";
import type { CallOptions, WaitOptions } from "./request.ts";
import type { ActionResult } from "./result.ts";
import type { Overseer, Witness } from "./witness.ts";
import type { Attended } from "./work.ts";

/** What a skill gets after its arguments and context. */
export interface SkillRun {
  /** Stable across retries, so it can be the idempotency key of the skill's own request. */
  readonly actionId: string;
  /** Aborts when a time limit among the call's constraints passes. */
  readonly signal: AbortSignal;
  /** The caller's goal, if it gave one. */
  readonly objective?: string;
  /** The caller's confidence, if it gave one. */
  readonly confidence?: number;
}

export interface Skill {
  /** As it was registered. */
  readonly name?: string;
  run(args: JsonObject, context: JsonObject, run: SkillRun): unknown;
  /** What the application knows and the model can't be trusted to say. If it throws, nothing runs. */
  facts?(args: JsonObject, context: JsonObject): unknown;
  /** Why the arguments don't fit the skill's own schema. Asked of every call and every edit. */
  checkInput?(args: JsonObject, context: JsonObject): string | undefined | Promise<string | undefined>;
  /** Why a reviewer's edit can never run, for a skill whose calls are checked before they reach the gate. */
  checkEdit?(args: JsonObject): Promise<Problem | undefined>;
  /** Takes back a completed run, when its session rolls back. */
  undo?(args: JsonObject, context: JsonObject, done: { actionId: string; result: unknown }): unknown;
}

/** The skills that the console runs. Their calls pass the console's gate in place of this one. */
export interface Host {
  /** The Pawprints' routes with the hosted skills added, as the same array while neither changes. */
  routes(own: readonly Route[]): Promise<readonly Route[]>;
  /** Undefined if no such skill is hosted. Each method throws a Refusal only if nothing ran. */
  pass(call: Call, options: CallOptions, witness?: Witness): Promise<ActionResult | undefined>;
  resume(actionId: string, options: WaitOptions, witness?: Witness): Promise<ActionResult>;
  attend(actionId: string): Promise<Attended>;
  cancel(actionId: string, note: string | undefined): Promise<ActionResult>;
}

/** The skills that a caller can run, and the name under which the console knows that kind of caller. */
export interface Runner {
  executor: Executor;
  /** Asked for what `find` does not find. */
  host?: Host;
  /** Once it aborts, the caller stops waiting and starts nothing. An open review stays open. */
  signal?: AbortSignal;
  find(capability: string): Skill | undefined | Promise<Skill | undefined>;
}

export type Question = Extract<Command, { op: "propose" | "claim" | "read" | "cancel" }>;

/** The code of a ruling that could not be had. */
export const UNREACHABLE = "console_unreachable";

export const CLOSED: Problem = {
  code: "closed",
  message: "This Pawly was closed before the call could start.",
};
export const RATE_LIMITED = "rate_limited";
/** The code of a request that was turned down for its size or content, by the console or by a proxy. */
export const BODY_REFUSED = "body_refused";
/** The code of an answer that is not the console's: a proxy's refusal, a path in the address, or another server. */
export const UNEXPECTED_ANSWER = "unexpected_answer";
/** The codes that say nothing of the call, only that the console could not be asked. */
export const NO_ANSWER = [UNREACHABLE, RATE_LIMITED, BODY_REFUSED, UNEXPECTED_ANSWER];

export interface Ruling extends Reply {
  /** What went wrong in recording it. With an error among them, a granted claim must not be used. */
  alerts?: readonly Alert[];
  /** With an error: some try got no answer, so the console may have acted on it. */
  unanswered?: boolean;
}

export interface WantedWork {
  skip: string[];
  limit: number;
  /** Whether to wait a while if there is none. */
  wait: boolean;
  signal: AbortSignal | undefined;
}

/** Whoever keeps the actions: this process under local policy, or the console. */
export interface Authority {
  readonly mode: "local" | "cloud";
  /** How long a call waits for a review when it doesn't say. */
  readonly reviewWaitMs: number;
  readonly leaseMs: number;
  /** Throws a Refusal when no policy can be had. */
  rules(): Rules | Promise<Rules>;
  ask(question: Question): Promise<Ruling>;
  /** Keeps the claim until the returned function is called. */
  hold(action: ActionView, lease: Lease): () => void;
  /** Resolves once the console has the word or, in an outage, once it is on disk. */
  tell(action: ActionView, word: Word): Promise<readonly Alert[]>;
  /** The action once it differs from this view. Undefined at `until`, on an abort, or if nothing could change it. */
  next(action: ActionView, until: number, signal?: AbortSignal): Promise<ActionView | undefined>;
  /** As far as is known here, without asking the console. */
  isPaused(): boolean;
  /** Resolves when a pause may have ended, or at `until`. False if this Pawly has closed. */
  awaitResumption(until: number): Promise<boolean>;
  /** Says that an ending was dealt with. */
  hear(action: ActionView, status: ActionStatus, by: HearCommand["by"]): Promise<unknown>;
  /** What is due to a worker, with each action's request. Undefined once this Pawly has closed. */
  collect(wanted: WantedWork): Promise<ActionView[] | undefined>;
  /** Where a person finds the action. */
  linkTo(actionId?: string, page?: "reviews" | "receipts"): string | undefined;
}

/**
 * How safe a record for the console must be before its caller goes on: `queued` in this process, `stored` on disk
 * or with the console, or `delivered` to the console unless that is away.
 */
export type Durability = "queued" | "stored" | "delivered";

export interface Journal {
  readonly mode: "none" | "local" | "cloud";
  /** Resolves once the events are safe. `durability` defaults to `stored`. */
  record(events: readonly ActionEvent[], durability?: Durability): Promise<readonly Alert[]>;
}

export interface GateServices {
  agent: string;
  authority: Authority;
  journal: Journal;
  router: Router;
  /** The file's own rules, which mask and record a call when the authority has none to give. */
  fileRules: Rules | undefined;
  digest: Digest;
  randomId(): string;
  /** The session that the caller is in. */
  session(): Overseer | undefined;
  newActionId(): string;
}

import type { Rules } from "../core/action/rules.ts";
import { PAUSED } from "../core/action/start.ts";
import { denial } from "../core/action/step.ts";
import { refusedEnding } from "../core/gate/ending.ts";
import { Gate } from "../core/gate/gate.ts";
import { maskCall } from "../core/gate/masking.ts";
import { refuseUnknownOptions } from "../core/gate/known-options.ts";
import {
  CALL_OPTIONS,
  callOf,
  checkOptions,
  type CallOptions,
  type GateRequest,
  type WaitOptions,
} from "../core/gate/request.ts";
import { resultOf, type ActionResult } from "../core/gate/result.ts";
import type { Runner } from "../core/gate/services.ts";
import { work, type WorkOptions } from "../core/gate/work.ts";
import type { Pawprint } from "../core/pawprint/pawprint.ts";
import type { SkillCard } from "../core/policy/catalog.ts";
import type { Decision } from "../core/policy/decision.ts";
import { snapshot } from "../core/protocol/snapshot.ts";
import { isRefusal, Refusal } from "../core/refusal.ts";
import { assemble, type Assembly } from "./assemble.ts";
import type { AuditService } from "./audit/audit-service.ts";
import { loadSharedPawprint } from "./load-pawprint.ts";
import type { PolicyService } from "./policy-service.ts";
import type { LocalReviewer } from "./review/reviewer.ts";
import type { Session, SessionOptions } from "./session/session.ts";
import { SkillService } from "./skills/skill-service.ts";
import { warn } from "./warn.ts";
import { guard, type WrapOptions } from "./wrap.ts";

/** A Pawprint's path, a parsed one, or the id of an agent whose Pawprint is published in the console. */
export type PawprintSource = string | URL | Pawprint | { managed: string };

export interface PawlyOptions {
  skills?: SkillService;
  /** Defaults to local policy, whose keys, limits and reviews all Pawlys of the agent in this process share. */
  policy?: PolicyService;
  /** Without it, only cloud policy keeps a record. */
  audit?: AuditService;
  /** Who answers `ask_first` under local policy. */
  review?: LocalReviewer;
}

export interface AchieveOptions extends CallOptions {
  /** The goal, in words. */
  objective: string;
}

export interface ExecuteOptions extends CallOptions {
  capability: string;
  /** Why the agent makes this call. Reviewers see it; it picks nothing. */
  objective?: string;
}

export interface DecideOptions extends Pick<
  ExecuteOptions,
  "capability" | "objective" | "args" | "context" | "constraints" | "confidence"
> {
  facts?: object;
}

const DECIDE_OPTIONS = [...CALL_OPTIONS, "facts"];

/** Stands between one agent and the outside world. */
export class Pawly {
  readonly #skills: Runner;
  /** A Refusal here is a missing Pawprint or key, which every call then reports. */
  readonly #setup: (Assembly & { gate: Gate }) | Refusal;
  #closing: Promise<void> | undefined;

  /** Throws if the Pawprint is invalid. */
  constructor(source?: PawprintSource, options: PawlyOptions = {}) {
    refuseUnknownOptions(options, ["skills", "policy", "audit", "review"]);
    const { skills = SkillService.local(), policy, audit, review } = options;
    this.#skills = skills;
    try {
      const assembly = assemble({ ...agentOf(source), skills, policy, audit, review });
      this.#skills = assembly.runner;
      this.#setup = { ...assembly, gate: new Gate(assembly.services, assembly.gateMemory) };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.#setup = error;
    }
  }

  /** Picks the capability that fits the goal, and runs it if the policy allows. */
  async achieve(options: AchieveOptions): Promise<ActionResult> {
    requireText("objective", options?.objective);
    if ((options as Partial<ExecuteOptions>).capability !== undefined)
      throw new TypeError("achieve picks the capability. To name one, use execute.");
    return this.#through((gate) => gate.pass(options, this.#skills));
  }

  /** Runs the named capability if the policy allows. */
  async execute(options: ExecuteOptions): Promise<ActionResult> {
    requireText("capability", options?.capability);
    return this.#through((gate) => gate.pass(options, this.#skills));
  }

  /** Takes an earlier action as far as it can go now. Under cloud policy, any process of the agent can. */
  async resume(actionId: string, options: WaitOptions = {}): Promise<ActionResult> {
    requireText("actionId", actionId);
    return this.#through((gate) => gate.resume(actionId, options, this.#skills));
  }

  /** Withdraws an action that has not started. */
  async cancel(actionId: string, { note }: { note?: string } = {}): Promise<ActionResult> {
    requireText("actionId", actionId);
    return this.#through((gate) => gate.cancel(actionId, note, this.#skills.host));
  }

  /** What the policy known to this process says of a call. Nothing is run, reserved or recorded. */
  decide(options: DecideOptions): Decision {
    requireText("capability", options?.capability);
    checkOptions(options, DECIDE_OPTIONS);
    try {
      if (this.#setup instanceof Refusal) throw this.#setup;
      if (this.#setup.services.authority.isPaused()) return denial(PAUSED);
      const { policy, shield } = this.#setup.rulesAtHand();
      const call = callOf(options);
      if (options.facts) call.facts = snapshot(options.facts, "facts");
      const masked = maskCall(call, shield).call;
      const mismatch = masked.secrets && policy.checkArguments(call.capability, call.args);
      if (mismatch) throw new Refusal("invalid_arguments", mismatch);
      return policy.decide(masked, Date.now(), this.#setup.usage);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return denial(error.problem);
    }
  }

  /** What a model may be shown of each declared capability: never a skill's private fields. */
  async skillCards(): Promise<SkillCard[]> {
    return (await this.rules()).policy.skillCards();
  }

  /** The same function, guarded. It waits for a review, and throws a BlockedError if the call doesn't run. */
  wrap<Parameters extends unknown[], Result>(
    capability: string,
    tool: (...parameters: Parameters) => Result,
    options: WrapOptions | ((...parameters: Parameters) => WrapOptions) = {},
  ): (...parameters: Parameters) => Promise<Awaited<Result>> {
    requireText("capability", capability);
    return guard((request, runner) => this.pass(request, runner), capability, tool, options);
  }

  /** @internal The gate, for whatever brings its own tool. */
  async pass(request: GateRequest, runner: Runner): Promise<ActionResult> {
    return this.#through((gate) => gate.pass(request, runner));
  }

  /** @internal The rules in force, or the file's own while the console has none to give. */
  async rules(): Promise<Rules> {
    if (this.#setup instanceof Refusal) throw this.#setup;
    const { authority, fileRules } = this.#setup.services;
    try {
      return await authority.rules();
    } catch (error) {
      if (isRefusal(error) && fileRules) return fileRules;
      throw error;
    }
  }

  /** @internal For what a tool sends on before it has a result. */
  maskOutput(value: unknown): unknown {
    if (this.#setup instanceof Refusal) throw this.#setup;
    return this.#setup.rulesAtHand().shield.maskOutput(value).value;
  }

  /**
   * Runs `work`. If it throws, the calls that it completed are undone, last first, those still in review are
   * withdrawn, and the error is thrown on.
   */
  async session<Result>(
    work: (session: Session) => Result,
    options: SessionOptions = {},
  ): Promise<Awaited<Result>> {
    const { runSession } = await import("./session/session.ts");
    return runSession(work, options);
  }

  /**
   * Runs this agent's approvals as they come, whichever process asked, and tells `onSettled` of each ending.
   * It resolves, to how many it settled, when `signal` aborts or this Pawly closes. It throws if the key is
   * refused, and with `once` if the console can't be reached.
   */
  async work(options: WorkOptions = {}): Promise<number> {
    refuseUnknownOptions(options, ["signal", "once", "onSettled", "concurrency"]);
    if (this.#setup instanceof Refusal) throw this.#setup;
    const { gate, services } = this.#setup;
    const settled = await work(
      {
        authority: services.authority,
        attend: (action) => gate.attend(action, this.#skills),
        warn,
      },
      options,
    );
    await this.flush();
    return settled;
  }

  /** Tries now to deliver the records that wait for the console. Resolves to true if none is left. */
  async flush(): Promise<boolean> {
    return this.#setup instanceof Refusal || this.#setup.flush();
  }

  /** Flushes, and ends its waits. The last open Pawly of an agent also lets go of connections and secrets. */
  async close(): Promise<void> {
    if (this.#setup instanceof Refusal) return;
    await (this.#closing ??= this.#setup.close());
  }

  #through(enter: (gate: Gate) => Promise<ActionResult>): ActionResult | Promise<ActionResult> {
    if (this.#closing) throw new Error("This Pawly is closed.");
    return this.#setup instanceof Refusal
      ? resultOf(refusedEnding(this.#setup.problem), {})
      : enter(this.#setup.gate);
  }
}

function agentOf(source: PawprintSource | undefined): { agent: string; pawprint: Pawprint | undefined } {
  if (!source) throw new Refusal("missing_pawprint", "No Pawprint was given.");
  const given = typeof source === "string" || source instanceof URL ? loadSharedPawprint(source) : source;
  if ("managed" in given) {
    requireText("managed", given.managed);
    return { agent: given.managed, pawprint: undefined };
  }
  if (typeof given.source !== "string") {
    throw new TypeError("Pass a Pawprint's path, the result of parsePawprint(text), or { managed: id }.");
  }
  return { agent: given.id, pawprint: given };
}

function requireText(name: string, value: unknown): void {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string.`);
}

import { refuseUnknownOptions } from "../core/gate/known-options.ts";
import type { JsonObject } from "../core/json.ts";
import { boundedCache } from "../core/text/memo.ts";
import type { AuditService } from "../runtime/audit/audit-service.ts";
import { Pawly } from "../runtime/pawly.ts";
import { PolicyService } from "../runtime/policy-service.ts";
import type { LocalReviewer } from "../runtime/review/reviewer.ts";
import type { Session, SessionOptions } from "../runtime/session/session.ts";
import type { Fields } from "../runtime/skills/skill.ts";
import type { WrapOptions } from "../runtime/wrap.ts";
import { loadConfig } from "./config.ts";
import { classifierFor, type Classifier, type Verdict } from "./rules.ts";
import { auditOf, pawprintOf, reviewerOf, withoutLines } from "./services.ts";

export interface AgentwallOptions {
  /** A file, or the settings that it would hold. Defaults to AGENTWALL_CONFIG, then to `./agentwall.yaml`. */
  config?: string | URL | object;
  /** Who approves, in place of the configured one. */
  approval?: LocalReviewer;
  /** `PolicyService.cloud()` makes the console the approver. */
  policy?: PolicyService;
  /** Where events go, in place of `logging`. */
  audit?: AuditService;
}

export interface WallCallOptions extends Omit<WrapOptions, "facts" | "undo"> {
  /** Takes back a completed call when its session rolls back. It gets the arguments that really ran. */
  rollback?: (args: Fields, result: Fields) => unknown;
}

export interface WallSessionOptions extends SessionOptions {
  /** Recorded with each call, as `context.agent_id`. */
  agentId?: string;
}

export interface WallSession extends Session {
  call: Agentwall["call"];
}

/** A tool with its name and, if it can be taken back, its rollback. A plain object of this shape will do. */
export class ToolSpec<Args extends object = Fields, Result = unknown> {
  readonly name: string;
  readonly run: (args: Args) => Result;
  readonly rollback?: (args: Args, result: Awaited<Result>) => unknown;

  constructor(name: string, run: (args: Args) => Result, rollback?: ToolSpec<Args, Result>["rollback"]) {
    this.name = name;
    this.run = run;
    this.rollback = rollback;
  }
}

type Guarded<Parameters extends unknown[], Result> = (...parameters: Parameters) => Promise<Awaited<Result>>;

const MOST_TOOLS = 1_000;

/** Classifies each tool call, asks where its level needs approval, and records it. */
export class Agentwall {
  readonly #pawly: Pawly;
  readonly #classifierOf: (tool: string) => Classifier;

  /** Throws a ConfigError if the settings are not valid. */
  constructor(options: AgentwallOptions = {}) {
    if (typeof options !== "object") throw new TypeError("Pass a file as `new Agentwall({ config: path })`.");
    refuseUnknownOptions(options, ["config", "approval", "policy", "audit"]);
    const config = loadConfig(options.config);
    const inConsole = config.provider === "console" && !options.approval;
    const { policy = inConsole ? PolicyService.cloud() : undefined, audit = auditOf(config) } = options;
    const review = options.approval ?? (policy?.cloud ? undefined : reviewerOf(config));
    this.#pawly = new Pawly(pawprintOf(config), { policy, audit, review: review && withoutLines(review) });
    this.#classifierOf = boundedCache(MOST_TOOLS, (tool) => classifierFor(tool, config));
  }

  /** The level that a call would get, and why. Nothing is run or recorded. */
  classify(tool: string, args: JsonObject = {}, context: JsonObject = {}): Verdict {
    return this.#classifierOf(tool)(args, context);
  }

  /** The same function, guarded. It waits for approval, and throws a BlockedError if the call doesn't run. */
  wrap<Parameters extends Fields[], Result>(
    name: string,
    tool: (...parameters: Parameters) => Result,
    given: WallCallOptions = {},
  ): Guarded<Parameters, Result> {
    if (typeof tool !== "function") throw new TypeError(`The tool ${name} must be a function.`);
    const { pawly, options } = this.guardOf(name, given);
    return pawly.wrap(name, tool, options);
  }

  /** @internal What any of Pawly's guards needs to put one tool behind this wall. */
  guardOf(name: string, { rollback, ...given }: WallCallOptions): { pawly: Pawly; options: WrapOptions } {
    if (rollback !== undefined && typeof rollback !== "function")
      throw new TypeError(`The rollback of ${name} must be a function.`);
    const options: WrapOptions = {
      ...given,
      facts: (args, context) => this.classify(name, args, context),
      undo: rollback && ((args, _context, { result }) => rollback(args, result)),
    };
    return { pawly: this.#pawly, options };
  }

  /** `wrap` as a decorator, for a function or an async method. */
  tool(name: string, options?: WallCallOptions) {
    return <Parameters extends Fields[], Result>(
      tool: (...parameters: Parameters) => Result,
      _decorated?: unknown,
    ): Guarded<Parameters, Result> => this.wrap(name, tool, options);
  }

  /** Makes one guarded call. */
  async call<Args extends object, Result>(
    spec: ToolSpec<Args, Result>,
    args: Args = {} as Args,
    options: Omit<WallCallOptions, "rollback"> = {},
  ): Promise<Awaited<Result>> {
    return this.wrap(spec.name, spec.run.bind(spec), { ...options, rollback: spec.rollback?.bind(spec) })(
      args,
    );
  }

  /** Runs `work`. If it throws, the calls that it completed are rolled back, last first. */
  session<Result>(
    work: (session: WallSession) => Result,
    { agentId, ...options }: WallSessionOptions = {},
  ): Promise<Awaited<Result>> {
    const context = agentId === undefined ? options.context : { agent_id: agentId, ...options.context };
    return this.#pawly.session((session) => work({ ...session, call: this.call.bind(this) }), {
      ...options,
      context,
    });
  }

  /** Delivers the waiting records, ends the waits, and lets go of files and connections. */
  close(): Promise<void> {
    return this.#pawly.close();
  }
}

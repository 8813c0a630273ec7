import type { CallOptions, GateRequest } from "../core/gate/request.ts";
import type { ActionReceipt, ActionResult, Status } from "../core/gate/result.ts";
import type { Runner } from "../core/gate/services.ts";
import type { JsonObject } from "../core/json.ts";
import type { Fields, SkillDefinition } from "./skills/skill.ts";

/** A guarded function did not run, or its outcome is unknown. */
export class BlockedError extends Error {
  override readonly name = "BlockedError";
  readonly status: Status;
  readonly code: string;
  readonly actionId: string | undefined;
  readonly actionReceipt: ActionReceipt;

  constructor({ status, error, actionId, actionReceipt }: ActionResult, message?: string) {
    super(message ?? error?.message ?? `The call did not run: it was ${status}.`);
    this.status = status;
    this.code = error?.code ?? status;
    this.actionId = actionId;
    this.actionReceipt = actionReceipt;
  }
}

export interface WrapOptions extends Omit<CallOptions, "args">, Pick<SkillDefinition, "undo"> {
  /** What the application knows about the call, for the Pawprint's `facts`. If it throws, nothing runs. */
  facts?: (args: Fields, context: Fields) => unknown;
}

export type Pass = (request: GateRequest, runner: Runner) => Promise<ActionResult>;

/** One object of named fields is the call's `args`. Any other list of parameters becomes `args.parameters`. */
export function guard<Parameters extends unknown[], Result>(
  pass: Pass,
  capability: string,
  tool: (...parameters: Parameters) => Result,
  options: WrapOptions | ((...parameters: Parameters) => WrapOptions),
): (...parameters: Parameters) => Promise<Awaited<Result>> {
  return async function guarded(this: unknown, ...parameters: Parameters): Promise<Awaited<Result>> {
    const named =
      parameters.length === 1 && Object.prototype.toString.call(parameters[0]) === "[object Object]";
    let failure: { thrown: unknown } | undefined;
    const run = async (args: JsonObject): Promise<Result> => {
      try {
        return await tool.apply(
          this,
          (named ? [args] : restoreGaps(args.parameters, parameters)) as Parameters,
        );
      } catch (thrown) {
        failure = { thrown };
        throw thrown;
      }
    };
    const { facts, undo, ...given } =
      (typeof options === "function" ? options(...parameters) : options) ?? {};
    const result = await pass(
      {
        waitMs: Infinity,
        ...given,
        capability,
        args: named ? (parameters[0] as object) : { parameters },
      },
      { executor: "wrapper", find: () => ({ run, facts, undo }) },
    );
    if (result.status === "completed") return result.result as Awaited<Result>;
    if (result.status === "failed") throw failure ? failure.thrown : new Error(result.error?.message);
    throw new BlockedError(result);
  };
}

/** JSON turns a skipped parameter into null, which would not bring its default. */
function restoreGaps(approved: unknown, given: unknown[]): unknown[] {
  if (!Array.isArray(approved)) throw new TypeError("The edited `parameters` must be a list.");
  return approved.map((value: unknown, index) =>
    value === null && given[index] === undefined ? undefined : value,
  );
}

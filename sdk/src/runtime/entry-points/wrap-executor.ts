import type { Pawly } from "../pawly.ts";
import type { Fields } from "../skills/skill.ts";
import type { WrapOptions } from "../wrap.ts";

/** A tool call as an executor takes it. The payload holds the arguments. */
export interface ExecutorCall {
  tool_name?: string;
  skill_name?: string;
  payload?: Fields;
}

/**
 * Guards an executor as one capability, as `pawly.wrap` guards a function. A name in the input picks nothing, and
 * the executor is told the guarded name, so one that serves several tools runs the tool that was judged.
 */
export function wrapExecutor<Result>(
  pawly: Pawly,
  capability: string,
  executor: (call: Required<ExecutorCall>) => Result,
  options: WrapOptions | ((call: ExecutorCall) => WrapOptions) = {},
): (call: ExecutorCall) => Promise<Awaited<Result>> {
  if (typeof executor !== "function")
    throw new TypeError("wrapExecutor takes a Pawly, a capability and a function.");
  const asItself = (payload: object): Result =>
    executor({ tool_name: capability, skill_name: capability, payload });
  return async (call): Promise<Awaited<Result>> => {
    const { payload = {} } = call;
    const stray = Object.keys(call).find((key) => !["tool_name", "skill_name", "payload"].includes(key));
    if (stray !== undefined || Object.prototype.toString.call(payload) !== "[object Object]") {
      throw new TypeError(
        "An executor's arguments go in `payload`, as an object. For other shapes, use pawly.wrap.",
      );
    }
    return await pawly.wrap(
      capability,
      asItself,
      typeof options === "function" ? options(call) : options,
    )(payload);
  };
}

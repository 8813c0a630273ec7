import type { CallOptions } from "../../core/gate/request.ts";
import type { JsonObject } from "../../core/json.ts";
import { isSimulation } from "../../core/policy/constraints.ts";
import { Policy } from "../../core/policy/policy.ts";
import { isRefusal } from "../../core/refusal.ts";
import { loadPawprint } from "../load-pawprint.ts";
import { Pawly, type PawlyOptions, type PawprintSource } from "../pawly.ts";

/** A Pawly of yours, or a Pawprint from which one is made. */
export type Agent = Pawly | PawprintSource;

/** The Pawly that was given, or a new one. */
export function pawlyOf(agent: Agent | undefined, { skills, policy, audit, review }: PawlyOptions): Pawly {
  if (!(agent instanceof Pawly)) return new Pawly(agent, { skills, policy, audit, review });
  if (skills || policy || audit || review) {
    throw new TypeError("A Pawly has its services already. Pass them to its constructor instead.");
  }
  return agent;
}

export function withoutServices<Options extends PawlyOptions>(options: Options): Options {
  return { ...options, skills: undefined, policy: undefined, audit: undefined, review: undefined };
}

/** Makes one call. A Pawly that was made for it is closed afterwards. */
export async function withPawly<T>(
  agent: Agent | undefined,
  options: PawlyOptions & CallOptions,
  call: (pawly: Pawly) => Promise<T>,
): Promise<T> {
  const simulates = isSimulation((options.constraints ?? {}) as JsonObject);
  const forgets = !(agent instanceof Pawly) && !options.policy?.cloud && !simulates;
  const pawly = pawlyOf(forgets ? requireStateless(agent, options) : agent, options);
  try {
    return await call(pawly);
  } finally {
    if (pawly !== agent) await pawly.close();
  }
}

/** Under local policy keys and limits live in the Pawly, so one that is made for each call would not keep them. */
function requireStateless(
  source: PawprintSource | undefined,
  options: CallOptions,
): PawprintSource | undefined {
  const refuse = (what: string): never => {
    throw new TypeError(
      `${what} can't hold across one-off calls. Make one Pawly, and pass it in place of the Pawprint.`,
    );
  };
  if (options.idempotencyKey) refuse("An idempotency key");
  try {
    const loaded = typeof source === "string" || source instanceof URL ? loadPawprint(source) : source;
    if (loaded && "source" in loaded && new Policy({ file: loaded }).hasLimits)
      refuse("The Pawprint's limits");
    return loaded;
  } catch (error) {
    // The Pawly reports a missing file, with the next step.
    if (isRefusal(error)) return source;
    throw error;
  }
}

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
  options: PawlyOptions,
  call: (pawly: Pawly) => Promise<T>,
): Promise<T> {
  const pawly = pawlyOf(agent, options);
  try {
    return await call(pawly);
  } finally {
    if (pawly !== agent) await pawly.close();
  }
}

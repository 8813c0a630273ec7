import type { Fields } from "../runtime/skills/skill.ts";
import type { ToolCallOptions } from "./tool-call.ts";

/** The options of every call, or a function that gives them for each one from what the framework knows. */
export type GuardOptions<Runtime> =
  | ToolCallOptions
  | ((runtime: Runtime, call: { name: string; args: Fields }) => ToolCallOptions | Promise<ToolCallOptions>);

/** A list of tools, each with the type that it had. */
export type Guarded<Tools> = { -readonly [Index in keyof Tools]: Tools[Index] };

export async function optionsFor<Runtime>(
  options: GuardOptions<Runtime>,
  runtime: Runtime,
  call: { name: string; args: unknown },
): Promise<ToolCallOptions> {
  return typeof options === "function" ? options(runtime, call) : options;
}

/** Passing such a tool on as it is would let it look guarded. */
export function refuseUnguardable(name: string, why: string): never {
  throw new TypeError(
    `Pawly can't guard the tool ${name}: ${why}. To use it unguarded, add it beside the guarded tools.`,
  );
}

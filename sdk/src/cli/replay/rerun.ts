import { resolve } from "node:path";
import type { JsonObject } from "../../core/json.ts";
import { messageOf } from "../../core/refusal.ts";
import { importScript } from "../../runtime/import-script.ts";
import type { ReplayRegistry } from "../../runtime/replay-registry.ts";
import { isLoose } from "../../runtime/skills/shapes.ts";
import { CommandError } from "../support/command.ts";
import type { CallLog, Step } from "./logged-calls.ts";
import { isMasked } from "./masked.ts";

export const SKIPS = {
  rolled_back: "it was rolled back",
  not_registered: "the registry doesn't hold it",
  masked: "its arguments are masked",
  no_request: "its request is not in this file",
};

export interface Rerun {
  line: number;
  action_id?: string;
  capability: string;
  args?: JsonObject;
  status: "would_run" | "ran" | "failed" | "skipped";
  reason?: keyof typeof SKIPS;
  error?: string;
}

export async function loadRegistry(name: string): Promise<ReplayRegistry> {
  const module = await importScript(resolve(name)).catch((error: unknown) => {
    throw new CommandError(
      "invalid_module",
      `${name} could not be loaded: ${messageOf(error).split("\n")[0]}`,
    );
  });
  // CommonJS exports arrive as the default one.
  const exported = [module.registry, module.default, isLoose(module.default) && module.default.registry];
  const registry = exported.find((each) => isLoose(each) && each.isReplayRegistry === true);
  if (registry) return registry as ReplayRegistry;
  throw new CommandError(
    "invalid_module",
    `${name} must export a ReplayRegistry, as \`registry\` or by default.`,
  );
}

/** The completed calls, in the order in which they completed. With a registry, each runs before the next is read. */
export async function* rerun(log: CallLog, registry: ReplayRegistry | undefined): AsyncGenerator<Rerun> {
  const undone = log.findUndone();
  for (const step of log.steps()) {
    if (step.kind === "asked") continue;
    const { line } = step;
    if (step.kind === "orphan") {
      yield {
        line,
        action_id: step.id,
        capability: step.capability,
        status: "skipped",
        reason: "no_request",
      };
      continue;
    }
    const { id, call } = step.logged;
    const wasUndone = id !== undefined && undone.has(id);
    const ending = wasUndone ? skip("rolled_back") : registry ? await run(step, registry) : WOULD_RUN;
    yield { line, action_id: id, capability: call.capability, args: step.args, ...ending };
  }
}

type Ending = Pick<Rerun, "status" | "reason" | "error">;

const WOULD_RUN: Ending = { status: "would_run" };

function skip(reason: Rerun["reason"]): Ending {
  return { status: "skipped", reason };
}

async function run(
  { logged, args }: Extract<Step, { kind: "completed" }>,
  registry: ReplayRegistry,
): Promise<Ending> {
  const tool = registry.get(logged.call.capability);
  if (!tool) return skip("not_registered");
  if (isMasked(args)) return skip("masked");
  try {
    await tool(structuredClone(args));
    return { status: "ran" };
  } catch (error) {
    return { status: "failed", error: messageOf(error) };
  }
}

import type { z } from "zod";
import { agentOperation, type AgentScope } from "@/lib/access/scope.ts";
import { refuseNewAgent } from "@/lib/pawprints/accepted-agents.ts";
import { noteUse } from "@/lib/pawprints/note-use.ts";
import { policyNews, type PolicyState } from "@/lib/pawprints/policy-state.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { describeIssues } from "@/lib/platform/fields.ts";
import { sign, type Platform } from "@/lib/platform/platform.ts";
import { callText, Identity } from "@/sdk/src/core/action/identity.ts";
import { obey, type Sender } from "@/sdk/src/core/action/obey.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { isJsonObject } from "@/sdk/src/core/json.ts";
import type { BatchResponse, Command, Proposal, Reply } from "@/sdk/src/core/protocol/commands.ts";
import { attempt, isRefusal, Refusal } from "@/sdk/src/core/refusal.ts";
import { digestFor } from "./batch-book.ts";
import { commit } from "./commit.ts";
import type { Batch } from "./draft.ts";
import type { Needs } from "./load-batch.ts";
import { maskCommand } from "./mask-command.ts";
import { commandSchema, type batchRequestSchema } from "./protocol.ts";

type Input = z.infer<typeof batchRequestSchema>;

/** Carries out an SDK's batch of commands, in order and in one commit. */
export const obeyCommands = agentOperation(async (scope, input: Input): Promise<BatchResponse> => {
  const { platform, projectId } = scope;
  if (asksForDecisions(input)) await noteUse(scope, input.agent, input.file);
  const { replies, state } = await obeyBatch(scope, input, false);
  if (asksForDecisions(input) && !state.accepted) await refuseNewAgent(scope, input.agent);
  const policy = await policyNews(platform, projectId, input, state);
  return { replies, policy, public_url: platform.config.publicUrl };
});

/** Records are taken from any agent, even a new one, so that none is lost. */
function asksForDecisions({ file, commands }: Input): boolean {
  return file !== undefined || commands.some((command) => isJsonObject(command) && command.op === "propose");
}

/** With `hosts`, the commands come from the console's own gate, which runs a hosted skill for the agent. */
export async function obeyBatch(
  { platform, projectId }: Pick<AgentScope, "platform" | "projectId">,
  input: Input,
  hosts: boolean,
): Promise<{ replies: Reply[]; state: PolicyState }> {
  const { agent, file, mask } = input;
  const parsed = input.commands.map((command) => parseCommand(platform, command, input));
  const commands = parsed.filter((command): command is Command => !(command instanceof Refusal));
  const digest = digestFor(projectId);
  const identities = new Map<Proposal, Identity>();
  const identify = (proposal: Proposal): Identity => {
    if (!identities.has(proposal)) identities.set(proposal, new Identity(agent, proposal, digest));
    return identities.get(proposal) as Identity;
  };

  return commit(platform, projectId, {
    needs: needsOf(agent, commands, identify),
    run: async (batch) => {
      const state = batch.book.policyOf(agent);
      if (!state.accepted && asksForDecisions(input)) return { replies: [], state };
      const decides =
        file !== undefined ||
        mask !== undefined ||
        commands.some(({ op }) => op === "propose" || op === "claim" || op === "cancel");
      const rules = decides ? await rulesOrRefusal(batch, input) : undefined;
      const sender: Sender = { agent, hosts, identify, rules: () => usable(rules) };
      return {
        replies: parsed.map((given) => {
          const command =
            mask && !(given instanceof Refusal)
              ? attempt(() => maskCommand(batch.book, sender, given, mask))
              : given;
          return command instanceof Refusal ? { error: command.problem } : obey(batch.book, sender, command);
        }),
        state,
      };
    },
  });
}

function parseCommand({ secret }: Platform, given: unknown, { mask }: Input): Command | Refusal {
  return attempt(() => {
    const { data: command, error } = commandSchema.safeParse(given);
    if (error) refuse("invalid_request", describeIssues(error));
    // Calls that differ only in a secret must still be told apart once it is masked.
    if (command.op === "propose" && mask) command.call_digest = callText(command.request.call, false);
    // A plain hash of a weak secret could be guessed from the database, so only a keyed one is ever stored.
    if (command.op === "propose") command.call_digest &&= sign(secret, "call digest", command.call_digest);
    return command;
  });
}

function actionIdOf(command: Command): string {
  return (command.op === "report" ? command.event : command).action_id;
}

function opensAction(command: Command): boolean {
  return command.op === "propose" || (command.op === "report" && command.event.version === 1);
}

function needsOf(agent: string, commands: Command[], identify: (proposal: Proposal) => Identity): Needs {
  const identities = commands.filter((command) => command.op === "propose").map(identify);
  return {
    agents: [agent],
    ids: commands.map(actionIdOf),
    newIds: commands.filter(opensAction).map(actionIdOf),
    keys: identities.flatMap(({ key }) => key ?? []),
    twins: identities.filter(({ joinsTwins }) => joinsTwins).map(({ twin }) => twin),
  };
}

/** With no usable Pawprint, decisions are refused and outcomes still taken. An unknown file refuses the batch. */
async function rulesOrRefusal({ rulesFor }: Batch, { agent, file }: Input): Promise<Rules | Refusal> {
  try {
    return await rulesFor(agent, file?.hash);
  } catch (error) {
    if (isRefusal(error) && error.code !== "pawprint_unknown") return error;
    throw error;
  }
}

function usable(rules: Rules | Refusal | undefined): Rules {
  if (!rules || isRefusal(rules))
    throw rules ?? new Error("A command that decides nothing asked for the rules.");
  return rules;
}

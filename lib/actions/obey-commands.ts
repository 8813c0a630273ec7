import type { z } from "zod";
import { agentOperation, type AgentScope } from "@/lib/access/scope.ts";
import { refuseNewAgent } from "@/lib/pawprints/accepted-agents.ts";
import { noteUse } from "@/lib/pawprints/note-use.ts";
import { policyNews } from "@/lib/pawprints/policy-state.ts";
import { parseInput } from "@/lib/platform/fields.ts";
import { sign, type Platform } from "@/lib/platform/platform.ts";
import { closedIdKey, closesId } from "@/sdk/src/core/action/closed-id.ts";
import { callText, Identity } from "@/sdk/src/core/action/identity.ts";
import { obey, type Sender } from "@/sdk/src/core/action/obey.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { isJsonObject } from "@/sdk/src/core/json.ts";
import type { BatchResponse, Command, Proposal, Reply } from "@/sdk/src/core/protocol/commands.ts";
import { MAX_BODY_BYTES } from "@/sdk/src/core/protocol/limits.ts";
import { attempt, isRefusal, type Problem, type Refusal } from "@/sdk/src/core/refusal.ts";
import { digestFor, type BatchBook } from "./batch-book.ts";
import { commit } from "./commit.ts";
import type { Batch } from "./draft.ts";
import type { Needs } from "./load-batch.ts";
import { forgetSecretsAfter, obeyMasked } from "./mask-command.ts";
import { builtInRules } from "./mask-record.ts";
import { commandSchema, type batchRequestSchema } from "./protocol.ts";

type Input = z.infer<typeof batchRequestSchema>;

const TOO_MUCH_READ: Problem = {
  code: "rate_limited",
  message: "The answer to this batch is over 8 MB already. Send this command again.",
};

/** Carries out a client's batch of commands, in order and in one commit. */
export const obeyCommands = agentOperation(async (scope, input: Input): Promise<BatchResponse> => {
  const { platform, projectId } = scope;
  if (asksForDecisions(input)) await noteUse(scope, input.agent, input.file);
  const { agent, mask: values } = input;
  const parsed = input.commands.map((command) => parseCommand(platform, command, input));
  const commands = parsed.filter((command): command is Command => !isRefusal(command));
  const identities = identitiesOf(projectId, agent, commands);
  const valuesAreShared = new Set(commands.filter(mayQuoteSecrets).map(actionIdOf)).size > 1;
  const { replies, state } = await commit(platform, projectId, {
    needs: needsOf(projectId, agent, commands, identities),
    run: async (batch) => {
      const { book } = batch;
      const state = book.policyOf(agent);
      if (!state.accepted && asksForDecisions(input)) return { state };
      const rules = await rulesOrRefusal(batch, input, commands);
      const maskingOf = await maskingRules(platform, batch, input, commands);
      const answer = (command: Command | Refusal): Reply => {
        if (isRefusal(command)) return { error: command.problem };
        // It goes by the call as it was sent, and not by its masked copy.
        const identify = (): Identity =>
          storedIdentity(book, agent, command as Proposal, identities.get(command) as Identity);
        const sender: Sender = { agent, identify, rules: () => usable(rules) };
        return obeyMasked(
          { platform, book, sender, values, valuesAreShared, rules: maskingOf(command) },
          command,
        );
      };
      return { state, replies: withinSize(parsed.map(answer)) };
    },
  });
  if (!replies) return refuseNewAgent(scope, agent);
  for (const command of commands) forgetSecretsAfter(platform, projectId, command);
  const policy = await policyNews(platform, projectId, input, state);
  return { replies, policy, public_url: platform.config.publicUrl };
});

/** One command of the console's own gate, which runs a hosted skill for the agent and has masked it already. */
export async function obeyHosted(
  { platform, projectId }: Pick<AgentScope, "platform" | "projectId">,
  { agent, file }: Pick<Input, "agent" | "file">,
  given: Command,
): Promise<Reply> {
  const command = parseCommand(platform, given, {});
  if (isRefusal(command)) return { error: command.problem };
  const identities = identitiesOf(projectId, agent, [command]);
  return commit(platform, projectId, {
    needs: needsOf(projectId, agent, [command], identities),
    run: async (batch) => {
      const rules = await rulesOrRefusal(batch, { agent, file }, [command]);
      const identify = (proposal: Proposal): Identity => identities.get(proposal) as Identity;
      return obey(batch.book, { agent, hosts: true, identify, rules: () => usable(rules) }, command);
    },
  });
}

/** A thousand short reads of one large action would make an answer of a gigabyte. Each is safe to send again. */
function withinSize(replies: Reply[]): Reply[] {
  let characters = 0;
  return replies.map((reply) => {
    if (!reply.action?.request) return reply;
    if (characters > MAX_BODY_BYTES) return { error: TOO_MUCH_READ };
    characters += JSON.stringify(reply).length;
    return reply;
  });
}

/** Records are taken from any agent, even a new one, so that none is lost. */
function asksForDecisions({ file, commands }: Input): boolean {
  return file !== undefined || commands.some((command) => isJsonObject(command) && command.op === "propose");
}

function parseCommand(
  { secret }: Platform,
  given: unknown,
  { mask }: Pick<Input, "mask">,
): Command | Refusal {
  return attempt(() => {
    const command = parseInput(commandSchema, given);
    if (command.op !== "propose") return command;
    const { request, call_digest } = command;
    // Calls that differ only in a secret must still be told apart once it is masked.
    const text =
      call_digest && !mask ? call_digest : callText(request.call, request.candidates !== undefined);
    // A plain hash of a weak secret could be guessed from the database, so only a keyed one is ever stored.
    command.call_digest = sign(secret, "call digest", text);
    return command;
  });
}

/** An idempotency key that was stored before digests were always keyed must still name its call. */
function storedIdentity(book: BatchBook, agent: string, proposal: Proposal, identity: Identity): Identity {
  const stored = identity.key === undefined ? undefined : book.findKey(identity.key)?.fingerprint;
  if (stored === undefined || stored === identity.fingerprint) return identity;
  return new Identity(agent, { ...proposal, call_digest: undefined }, book.digest);
}

function identitiesOf(projectId: string, agent: string, commands: Command[]): Map<Command, Identity> {
  const digest = digestFor(projectId);
  const proposals = commands.filter((command) => command.op === "propose");
  return new Map(proposals.map((proposal) => [proposal, new Identity(agent, proposal, digest)]));
}

function actionIdOf(command: Command): string {
  return (command.op === "report" ? command.event : command).action_id;
}

function mayQuoteSecrets({ op }: Command): boolean {
  return op === "claim" || op === "finish" || op === "undo" || op === "abandon" || op === "cancel";
}

function opensAction(command: Command): boolean {
  return command.op === "propose" || (command.op === "report" && command.event.version === 1);
}

function needsOf(
  projectId: string,
  agent: string,
  commands: Command[],
  byProposal: Map<Command, Identity>,
): Needs {
  const identities = [...byProposal.values()];
  const closedIds = commands
    .filter((command) => closesId(command) || (command.op === "propose" && !command.no_review))
    .map((command) => closedIdKey(digestFor(projectId), agent, actionIdOf(command)));
  return {
    agents: [agent],
    ids: commands.map(actionIdOf),
    newIds: commands.filter(opensAction).map(actionIdOf),
    keys: identities.flatMap(({ key }) => key ?? []).concat(closedIds),
    twins: identities.filter(({ joinsTwins }) => joinsTwins).map(({ twin }) => twin),
  };
}

/** With no usable Pawprint, decisions are refused and outcomes still taken. An unknown file refuses the batch. */
async function rulesOrRefusal(
  { rulesFor }: Batch,
  { agent, file }: Pick<Input, "agent" | "file">,
  commands: Command[],
): Promise<Rules | Refusal | undefined> {
  if (!file && !commands.some(({ op }) => op === "propose" || op === "claim" || op === "cancel"))
    return undefined;
  try {
    return await rulesFor(agent, file?.hash);
  } catch (error) {
    if (isRefusal(error) && error.code !== "pawprint_unknown") return error;
    throw error;
  }
}

/** An outcome is masked by the file that its action was decided under, whether or not its batch names that. */
async function maskingRules(
  platform: Platform,
  { book, rulesFor }: Batch,
  { agent, file }: Input,
  commands: Command[],
): Promise<(command: Command) => Rules> {
  const fileOf = (command: Command): string | undefined => {
    const action = book.find(actionIdOf(command));
    return action?.source === "console" && action.agent === agent ? action.record.policy?.file : file?.hash;
  };
  const byFile = new Map<string | undefined, Rules>();
  for (const hash of new Set(commands.map(fileOf))) {
    if (hash === undefined && book.policyOf(agent).version === 0) continue;
    try {
      byFile.set(hash, await rulesFor(agent, hash));
    } catch (error) {
      // A Pawprint that can no longer be read must not cost an action its outcome.
      if (!isRefusal(error)) throw error;
    }
  }
  return (command) => byFile.get(fileOf(command)) ?? builtInRules(platform);
}

function usable(rules: Rules | Refusal | undefined): Rules {
  if (!rules || isRefusal(rules))
    throw rules ?? new Error("A command that decides nothing asked for the rules.");
  return rules;
}

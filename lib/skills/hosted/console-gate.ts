import { randomBytes } from "node:crypto";
import { obeyHosted } from "@/lib/actions/obey-commands.ts";
import { onlyRow } from "@/lib/db/database.ts";
import { rulesAt, storeFile } from "@/lib/pawprints/rules.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { newSecret, sha256 } from "@/lib/platform/ids.ts";
import { logFault } from "@/lib/platform/log.ts";
import { consoleUrl, type Platform } from "@/lib/platform/platform.ts";
import { actionIdAt } from "@/sdk/src/core/action/identity.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import type { ActionView } from "@/sdk/src/core/action/view.ts";
import type { Alert, Call } from "@/sdk/src/core/call.ts";
import { Gate } from "@/sdk/src/core/gate/gate.ts";
import { maskCall } from "@/sdk/src/core/gate/masking.ts";
import type { Authority, Question, Runner } from "@/sdk/src/core/gate/services.ts";
import { canonicalJson, type JsonObject } from "@/sdk/src/core/json.ts";
import type { Command, Reply } from "@/sdk/src/core/protocol/commands.ts";
import { DEFAULT_LEASE_MS } from "@/sdk/src/core/protocol/limits.ts";
import type { Problem } from "@/sdk/src/core/refusal.ts";
import { HeuristicPolicy } from "@/sdk/src/core/routing/heuristic.ts";
import { Shield } from "@/sdk/src/core/shield/secrets.ts";
import type { HostedSkill } from "./hosted-skill.ts";

export interface Asker {
  platform: Platform;
  projectId: string;
  agent: string;
  /** The agent's own Pawprint, which can only make the published one stricter. */
  file?: { hash: string; source?: string };
}

/** Of a call that is about to be proposed. */
interface Given {
  /** Unmasked. */
  args: JsonObject;
  joinsOnly?: boolean;
}

export interface ConsoleGate {
  gate: Gate;
  runner: Runner;
  /** What the gate has met so far. */
  seen: { action?: ActionView; masked?: boolean };
}

const LATEST = "SELECT max(version) AS version FROM pawprint_versions WHERE project_id = $1 AND agent = $2";

const NOT_RECORDED: Alert = {
  level: "error",
  code: "outcome_not_recorded",
  message: "The outcome could not be recorded, so the receipt will be in doubt.",
};

const NOTHING_TO_JOIN: Problem = {
  code: "nothing_to_join",
  message: "The action that this call repeats has ended.",
};

const HIDDEN_ARGUMENTS: Problem = {
  code: "hidden_arguments",
  message:
    "The agent's own redact_keys, or a secret elsewhere in the call, would hide an argument from reviewers and " +
    "the receipt. For a hosted skill, list that argument in the published Pawprint's redact_keys.",
};

/** With one, the call can still join an earlier action, but opens none. */
function obstacleTo(
  skill: HostedSkill,
  { args, joinsOnly }: Given,
  masked: Call,
  { sources }: Rules,
): Problem | undefined {
  if (joinsOnly) return NOTHING_TO_JOIN;
  const shield = new Shield(sources.published?.pawprint.redactKeys);
  const alone = { capability: "", args, context: {}, constraints: {} };
  const isHidden =
    masked.secrets && canonicalJson(maskCall(alone, shield).call.args) !== canonicalJson(masked.args);
  return isHidden ? HIDDEN_ARGUMENTS : skill.obstacle(args);
}

/** One command, as the console's own gate says it for an agent. */
export function say(asker: Asker, command: Command): Promise<Reply> {
  return obeyHosted(asker, asker, command);
}

/**
 * The SDK's gate, with this console as both its authority and its runner, for one request. It never waits for
 * a review: its caller does, and comes back, so nothing is kept that another console would lack.
 */
export async function openGate(
  asker: Asker,
  skill: HostedSkill | undefined,
  given?: Given,
): Promise<ConsoleGate> {
  const { platform, projectId, agent, file } = asker;
  const { db } = platform;
  const publishedVersion =
    onlyRow(await db.sql<{ version: number | null }>(LATEST, [projectId, agent])).version ??
    refuse(
      "not_published",
      `Hosted skills need a published Pawprint, and ${agent} has none. Publish it in the console.`,
    );
  if (file?.source !== undefined)
    await storeFile(db, { projectId, agent, hash: file.hash, source: file.source });
  const rules = await rulesAt(platform, db, { projectId, agent, fileHash: file?.hash, publishedVersion });

  // The facts go in here, past the masking, or an agent's `redact_keys` could hide a change of definition.
  const vouched = (question: Question): Question => {
    const facts = skill?.identity;
    if (question.op === "claim") return { ...question, facts };
    if (question.op !== "propose") return question;
    const { request } = question;
    seen.masked = request.call.secrets !== undefined;
    const call = { ...request.call, facts };
    const obstacle = skill && given && obstacleTo(skill, given, call, rules);
    return { ...question, obstacle: question.obstacle ?? obstacle, request: { ...request, call } };
  };
  const record = (commands: Command[]): Promise<Alert[]> =>
    Promise.all(commands.map((command) => say(asker, command))).then(
      (replies) => (replies.some(({ error }) => error) ? [NOT_RECORDED] : []),
      (error: unknown) => {
        logFault("Recording a hosted call failed", error);
        return [NOT_RECORDED];
      },
    );

  const seen: ConsoleGate["seen"] = {};
  const authority: Authority = {
    mode: "cloud",
    reviewWaitMs: 0,
    // Longer than the request can take, so it needs no renewal.
    leaseMs: (skill?.definition.request.timeout_ms ?? 0) + DEFAULT_LEASE_MS,
    rules: () => rules,
    ask: async (question) => {
      const reply = await say(asker, vouched(question));
      seen.action = reply.action ?? seen.action;
      return reply;
    },
    hold: () => () => {},
    tell: (_action, word) => record([word]),
    hear: ({ id }, status, by) => record([{ op: "hear", action_id: id, status, by }]),
    next: async () => undefined,
    isPaused: () => false,
    awaitResumption: async () => false,
    collect: async () => undefined,
    linkTo: (actionId, page) =>
      consoleUrl(platform) + (actionId ? `/p/${projectId}/${page}/${actionId}` : ""),
  };
  const gate = new Gate({
    agent,
    authority,
    journal: { mode: "cloud", record: (events) => record(events.map((event) => ({ op: "report", event }))) },
    router: new HeuristicPolicy(),
    fileRules: undefined,
    session: () => undefined,
    digest: sha256,
    randomId: newSecret,
    newActionId: () => actionIdAt(Date.now(), randomBytes(16).toString("hex")),
  });
  return { gate, runner: { executor: "hosted", find: () => skill }, seen };
}

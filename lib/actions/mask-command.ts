// Any client may send secrets, so the console masks every command as the SDK does. An SDK's own pass through unchanged.
import { perConsole, sign, type Platform } from "@/lib/platform/platform.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { obey, type Sender } from "@/sdk/src/core/action/obey.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { lacksSecrets, maskCall } from "@/sdk/src/core/gate/masking.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import type {
  ClaimCommand,
  Command,
  Proposal,
  Reply,
  ReportCommand,
  Word,
} from "@/sdk/src/core/protocol/commands.ts";
import type { Problem } from "@/sdk/src/core/refusal.ts";
import { placeholdersIn } from "@/sdk/src/core/shield/placeholders.ts";
import type { BatchBook } from "./batch-book.ts";
import { hasUnknownSecrets, KnownSecrets, noteSecrets, type Known } from "./known-secrets.ts";
import { maskEvent, withoutQuotes } from "./mask-event.ts";
import {
  maskClientProblem,
  maskError,
  maskOutcome,
  WITHHELD,
  withholdError,
  withholdOutcome,
} from "./mask-record.ts";

const secretsOfActions = perConsole("secrets of open actions", () => new KnownSecrets());

const SECRET_UNAVAILABLE: Problem = {
  code: "secret_unavailable",
  message:
    "This call held a secret, so the console has only a masked copy, which must not be run. Make the same call " +
    "again, or claim it with its real values in `mask`.",
};

export interface Masker {
  platform: Platform;
  book: BatchBook;
  sender: Sender;
  /** Those that the command's action is masked by. */
  rules: Rules;
  /** The unmasked values of the call that the batch is about, if its sender gave them. */
  values: JsonObject | undefined;
  /** Set when the batch goes on with several actions, so that the values may be those of another. */
  valuesAreShared: boolean;
}

/** Carries out a command once it is masked. */
export function obeyMasked(masker: Masker, command: Command): Reply {
  const { book, sender, rules } = masker;
  if (command.op === "propose") return obeyProposal(masker, command);
  if (command.op === "report") return obeyReport(masker, command);
  if (command.op === "renew" || command.op === "read" || command.op === "hear")
    return obey(book, sender, command);
  const action = book.find(command.action_id);
  // Nothing is stored for an action that the agent doesn't have.
  if (action?.agent !== sender.agent) return obey(book, sender, command);
  if (command.op === "claim") return obeyClaim(masker, action, command);
  return obey(book, sender, maskWord(rules, action, knownOf(masker, action), command));
}

/** Drops an action's secrets from memory, if this command, which is committed, gave its outcome. */
export function forgetSecretsAfter(platform: Platform, projectId: string, command: Command): void {
  if (command.op !== "finish" && command.op !== "report") return;
  const { action_id } = command.op === "report" ? command.event : command;
  const { status } = command.op === "report" ? command.event : command.outcome;
  if (status === "completed" || status === "failed") secretsOfActions(platform).forget(projectId + action_id);
}

function learn(
  { platform, book }: Masker,
  id: string,
  version: number,
  found: readonly string[],
): Known | undefined {
  return secretsOfActions(platform).learn(book.projectId + id, version, found);
}

function knownOf(masker: Masker, action: Action): Known | undefined {
  const { values, valuesAreShared, rules } = masker;
  const { id, version, working } = action;
  // They are always looked for, but make up for lost secrets only if none can be missing from them.
  const since = values && !valuesAreShared && holdsEverySecret(values, action) ? 1 : version + 1;
  if (values) learn(masker, id, since, rules.shield.reveal(values));
  return learn(masker, id, version, working?.edits ? rules.shield.reveal(working.edits) : []);
}

function holdsEverySecret(values: JsonObject, { record }: Action): boolean {
  const { secrets = [] } = record.request.call;
  const isGiven = secrets.every(({ path }) => values[String(path[0])] !== undefined);
  return isGiven && placeholdersIn(record.facts ?? {}).length === 0;
}

function obeyProposal(masker: Masker, proposal: Proposal): Reply {
  const { platform, book, sender } = masker;
  const { shield, policy } = masker.rules;
  const { request } = proposal;
  const sent = request.call;
  const { call, known } = maskCall(sent, shield, request.candidates !== undefined);
  // The decision checks the schema too, but it can't see into masked fields.
  const mismatch = call.secrets && !sent.secrets && policy.checkArguments(sent.capability, sent.args);
  const problem = mismatch ? { code: "invalid_arguments", message: mismatch } : proposal.obstacle;
  // Two runs, turns or people must still differ once their names are masked.
  const maskName = (name: string): string => {
    const masked = shield.maskText(name);
    return masked === name ? name : `${masked} ${sign(platform.secret, "masked name", name).slice(0, 16)}`;
  };
  const reply = obey(book, sender, {
    ...proposal,
    turn_id: proposal.turn_id && maskName(proposal.turn_id),
    obstacle: problem && maskClientProblem(problem, shield, known),
    request: {
      ...request,
      call,
      run_id: request.run_id && maskName(request.run_id),
      on_behalf_of: request.on_behalf_of && maskName(request.on_behalf_of),
      candidates: request.candidates?.map((each) => ({
        ...each,
        capability: shield.maskText(each.capability),
      })),
    },
  });
  if (reply.action && known.length > 0)
    noteSecrets(book, reply.action.id, learn(masker, reply.action.id, 1, known));
  return reply;
}

function obeyReport(masker: Masker, { event: sent }: ReportCommand): Reply {
  const { book, sender, rules } = masker;
  const id = sent.action_id;
  const before = book.find(id);
  const { event, known } = maskEvent(rules, sent, (version, found) => learn(masker, id, version, found));
  const safe = hasUnknownSecrets(before, known) ? withoutQuotes(event) : event;
  const reply = obey(book, sender, { op: "report", event: safe });
  if (book.find(id) !== before) noteSecrets(book, id, known);
  return reply;
}

function obeyClaim(masker: Masker, action: Action, claim: ClaimCommand): Reply {
  const { book, sender, rules, values } = masker;
  const { id, version, status, leaked, working } = action;
  // A worker takes its arguments from the console, and this one may not know that they can be masked.
  if (
    claim.worker &&
    !values &&
    status === "approved" &&
    leaked === 1 &&
    working &&
    lacksSecrets(working.call)
  )
    return { error: SECRET_UNAVAILABLE };
  if (!claim.facts) return obey(book, sender, claim);
  const found = rules.shield.reveal(claim.facts);
  const learnt = learn(masker, id, version + 1, found);
  const facts = rules.shield.mask(claim.facts, knownOf(masker, action)?.values).value;
  const reply = obey(book, sender, { ...claim, facts });
  if (found.length > 0 && reply.granted) noteSecrets(book, id, learnt);
  return reply;
}

function maskWord(rules: Rules, action: Action, known: Known | undefined, word: Word): Word {
  const masking = { rules, capability: action.record.request.call.capability, known: known?.values ?? [] };
  const withholds = hasUnknownSecrets(action, known);
  switch (word.op) {
    case "finish": {
      const outcome = maskOutcome(masking, word.outcome);
      return { ...word, outcome: withholds ? withholdOutcome(outcome) : outcome };
    }
    case "undo": {
      const error = word.undo.error && maskError(masking, word.undo.error);
      return { ...word, undo: { ...word.undo, error: error && withholds ? withholdError(error) : error } };
    }
    case "abandon": {
      const because = maskClientProblem(word.because, rules.shield, masking.known);
      return { ...word, because: withholds ? withholdError(because) : because };
    }
    case "cancel":
      return {
        ...word,
        note: word.note && (withholds ? WITHHELD : rules.shield.maskText(word.note, masking.known)),
      };
  }
}

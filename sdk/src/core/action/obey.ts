import type { Command, Proposal, Reply } from "../protocol/commands.ts";
import { isRefusal } from "../refusal.ts";
import type { Action } from "./action.ts";
import type { Book } from "./book.ts";
import { claim, renew } from "./claim.ts";
import { requireCurrent } from "./clock.ts";
import { closeIfUnknown, closesId } from "./closed-id.ts";
import { requireSide } from "./executor.ts";
import { abandon, cancel, finish } from "./finish.ts";
import type { Identity } from "./identity.ts";
import { propose } from "./propose.ts";
import { report } from "./report.ts";
import type { Rules } from "./rules.ts";
import { recordUndo } from "./undo.ts";
import { awaitFor, hear } from "./untold.ts";
import { fullViewOf, viewOf } from "./view.ts";

/** The agent that a command comes from. */
export interface Sender {
  agent: string;
  /** Set when the console itself speaks for the agent, to run a hosted skill. */
  hosts?: boolean;
  /** Asked only for a decision, so that outcomes are taken even from an agent with no Pawprint in force. */
  rules(): Rules;
  identify(proposal: Proposal): Identity;
}

/** Carries out one of an agent's commands. The console and local policy both answer through this. */
export function obey(book: Book, sender: Sender, command: Command): Reply {
  try {
    return dispatch(book, sender, command);
  } catch (error) {
    if (isRefusal(error)) return { error: error.problem };
    throw error;
  }
}

function dispatch(book: Book, sender: Sender, command: Command): Reply {
  const { agent } = sender;
  if (command.op === "propose") {
    requireSide(command.request.executor, sender.hosts);
    const action = propose({ book, agent, rules: sender.rules() }, command, sender.identify(command));
    return claimReply(awaitFor(book, action, command.wait_ms), command.token);
  }
  if (command.op === "claim") {
    const bench = { book, agent, rules: sender.rules() };
    requireSide(requireCurrent(book, command.action_id, agent).record.request.executor, sender.hosts);
    return claimReply(claim(bench, command), command.token);
  }
  if (command.op === "report") {
    report(book, agent, command.event);
    return {};
  }
  // The proposal that is being given up may never have arrived.
  if (command.op === "abandon" && !book.find(command.action_id)) return {};
  if (closesId(command)) closeIfUnknown(book, agent, command.action_id);

  const action = requireCurrent(book, command.action_id, agent);
  switch (command.op) {
    case "read":
      return {
        action: fullViewOf(action.source === book.source ? awaitFor(book, action, command.wait_ms) : action),
      };
    case "cancel": {
      const note =
        command.note && sender.rules().protectNote(action.record.request.call.capability, command.note);
      return { action: fullViewOf(action.source === book.source ? cancel(book, action, note) : action) };
    }
    case "finish":
      finish(book, action, command.token, command.outcome);
      return {};
    case "undo":
      recordUndo(book, action, command);
      return {};
    case "abandon":
      abandon(book, action, command);
      return {};
    case "hear":
      hear(book, action, command.status, command.by);
      return {};
    case "renew":
      renew(book, action, command.token);
      return {};
  }
}

function claimReply(action: Action, token: string): Reply {
  const started = action.status === "running" || action.status === "released";
  return { action: viewOf(action), granted: started && action.claim?.token === token };
}

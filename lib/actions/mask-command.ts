import type { Book } from "@/sdk/src/core/action/book.ts";
import { requireCurrent } from "@/sdk/src/core/action/clock.ts";
import type { Sender } from "@/sdk/src/core/action/obey.ts";
import { maskCall, maskProblem } from "@/sdk/src/core/gate/masking.ts";
import { completed, unfinished } from "@/sdk/src/core/gate/run-skill.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import type { Command } from "@/sdk/src/core/protocol/commands.ts";

/** Does for a client with no SDK what the SDK does before a command leaves it. */
export function maskCommand(
  book: Book,
  { agent, rules: rulesOf }: Sender,
  command: Command,
  { args = {}, context = {} }: { args?: JsonObject; context?: JsonObject },
): Command {
  if (command.op !== "propose" && command.op !== "claim" && command.op !== "finish") return command;
  const rules = rulesOf();
  const { shield } = rules;
  if (command.op === "propose") {
    const original = command.request.call;
    const { call, known } = maskCall(original, shield, command.request.candidates !== undefined);
    // The decision checks the schema too, but it can't see into masked fields.
    const mismatch = rules.policy.checkArguments(original.capability, original.args);
    const problem = mismatch ? { code: "invalid_arguments", message: mismatch } : command.obstacle;
    const obstacle = problem && maskProblem(problem, shield, known);
    return { ...command, request: { ...command.request, call }, obstacle };
  }

  const { record, working } = requireCurrent(book, command.action_id, agent);
  const facts = command.op === "claim" ? command.facts : undefined;
  const known = shield.reveal({ args, context, edits: working?.edits ?? {}, facts: facts ?? {} });
  if (command.op === "claim") return { ...command, facts: facts && shield.mask(facts, known).value };

  const { status, result, partial, error, duration_ms } = command.outcome;
  const job = { call: record.request.call, rules, known };
  const { outcome } =
    status === "completed"
      ? completed(job, result, duration_ms)
      : unfinished(job, status, error?.message ?? status, duration_ms);
  return { ...command, outcome: { ...outcome, partial: partial ?? outcome.partial } };
}

import { parseJsonObject, type JsonObject } from "../../core/json.ts";
import { CommandError, defineCommand } from "../support/command.ts";
import { Judge, parseTime, TIME_FORM, WORDS } from "../support/judge.ts";

const EXIT_CODES = { allow: 0, require_approval: 3, deny: 4, unsupported_goal: 5 };
const TEXT = { type: "string" } as const;

export const command = defineCommand({
  help: `Usage: pawly decide <pawprint> [capability] [--goal TEXT] [options]

Says what the Pawprint decides for one call, and which line decided. Nothing runs or is recorded.

  --goal TEXT         The goal. With no capability, Pawly picks one for it
  --args JSON         The call's arguments
  --context JSON      Its context
  --facts JSON        What the skill's facts function would report
  --constraints JSON  Its constraints, such as {"max_cost": 2}
  --confidence N      The caller's confidence, from 0 to 1
  --at TIME           The value of "now", such as 2030-01-31T09:00:00Z
  --json              Print the decision as JSON

Exit code: 0 allow, 3 ask, 4 deny, 5 no capability fits the goal, 2 error.`,
  options: {
    goal: TEXT,
    args: TEXT,
    context: TEXT,
    facts: TEXT,
    constraints: TEXT,
    confidence: TEXT,
    at: TEXT,
  },
  positionals: [1, 2],
  run([file = "", capability], values) {
    if (!(capability ?? values.goal)?.trim()) throw misuse("Name a capability, or give a goal with --goal.");
    const at = values.at === undefined ? undefined : parseTime(values.at);
    if (values.at !== undefined && at === undefined) throw misuse(`--at must be ${TIME_FORM}.`);

    const judge = new Judge(file);
    const verdict = judge.decide({
      capability,
      objective: values.goal,
      args: objectOf("args", values.args),
      context: objectOf("context", values.context),
      facts: objectOf("facts", values.facts),
      constraints: objectOf("constraints", values.constraints),
      confidence: values.confidence === undefined ? undefined : Number(values.confidence.trim() || NaN),
      at,
    });
    const details = [...judge.explain(verdict), ...verdict.notes.map((note) => `note: ${note}`)];
    return {
      exitCode: EXIT_CODES[verdict.decision],
      json: verdict,
      lines: [
        `${WORDS[verdict.decision]} ${verdict.capability ?? ""}`.trim(),
        ...details.map((line) => `  ${line}`),
      ],
    };
  },
});

function objectOf(option: string, text: string | undefined): JsonObject | undefined {
  if (text === undefined) return undefined;
  const value = parseJsonObject(text);
  if (value) return value;
  throw misuse(`--${option} must be a JSON object, as in --${option} '{"name": "value"}'.`);
}

function misuse(message: string): CommandError {
  return new CommandError("usage", message);
}

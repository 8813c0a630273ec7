import { writeSync } from "node:fs";
import { parseArgs } from "node:util";
import { classify } from "../../core/classify/classify.ts";
import { visible } from "../../core/text/visible.ts";
import { failure } from "../support/print.ts";
import { requirePawprint } from "../support/read-file.ts";
import { decideCall } from "./decide.ts";
import { deadlineSeconds, HOOK_OPTIONS } from "./options.ts";
import { hasParsed } from "./pawprint.ts";
import { parseRequest, readInput } from "./request.ts";

/** The one exit code that stops the call. Claude Code lets it through on any other failure. */
const BLOCK = 2;
/** A review is waited for until this long before the deadline, which leaves time to answer with its link. */
const MARGIN_MS = 5_000;

const NOT_CHECKED = "Pawly stopped this call, because it could not be checked.";
const MAY_BE_OPEN =
  "It has not started. If it was sent for review, it may still run: the same call, made again, goes on with that review.";

/** Set once a console may have an open review for the call. */
let isProposed = false;

function block(error: unknown): never {
  try {
    const lines = [NOT_CHECKED, ...failure(error).lines, ...(isProposed ? [MAY_BE_OPEN] : [])];
    writeSync(2, `${lines.map(visible).join("\n")}\n`);
  } finally {
    process.exit(BLOCK);
  }
}

/** Runs what a usual call needs, so that it is compiled. False after a run that compiled much more than that. */
export function warmUp(): boolean {
  if (hasParsed) return false;
  const command = `cd "$HOME" && sudo grep -rn a *.ts | xargs rm -f; git push > log 2>&1; npm ls $(find . -name 'b')`;
  classify({ tool: "Bash", args: { command }, workspace: { project: "/a", cwd: "/a", guarded: ["/a/b"] } });
  return true;
}

/** Answers one PreToolUse event and ends the process. */
export async function answerHook(parameters: string[], codeFile: string): Promise<never> {
  process.exitCode = BLOCK;
  process.on("uncaughtException", block);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"])
    process.on(signal, () => block(new Error(`It got ${signal}.`)));
  try {
    const { values } = parseArgs({ args: parameters, options: HOOK_OPTIONS });
    const deadlineMs = deadlineSeconds(values.deadline) * 1000;
    const waitsUntil = Date.now() + deadlineMs - Math.min(MARGIN_MS, deadlineMs / 3);
    setTimeout(
      () => block(new Error(`There was no decision within ${deadlineMs / 1000} seconds.`)),
      deadlineMs,
    );

    const options = { ...values, codeFile, pawprint: requirePawprint(values.pawprint) };
    const verdict = await decideCall(
      parseRequest(await readInput()),
      options,
      waitsUntil,
      () => (isProposed = true),
    );
    if (verdict) {
      const line = `${JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...verdict } })}\n`;
      const error = await new Promise((resolve) => process.stdout.write(line, resolve));
      if (error) block(error);
    }
    return process.exit(0);
  } catch (error) {
    return block(error);
  }
}

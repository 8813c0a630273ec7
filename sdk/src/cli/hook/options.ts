import { CommandError } from "../support/command.ts";

export const HOOK_OPTIONS = {
  pawprint: { type: "string" },
  audit: { type: "string" },
  settings: { type: "string" },
  deadline: { type: "string" },
} as const;

/** Under the 600 seconds after which Claude Code gives up on a hook and lets the call through. */
const DEFAULT_DEADLINE_SECONDS = 540;
const LONGEST_DEADLINE_SECONDS = 86_400;

export function deadlineSeconds(given: string | undefined): number {
  const seconds = given === undefined ? DEFAULT_DEADLINE_SECONDS : Number(given);
  if (seconds > 0 && seconds <= LONGEST_DEADLINE_SECONDS) return seconds;
  throw new CommandError(
    "usage",
    `--deadline must be a number of seconds, up to ${LONGEST_DEADLINE_SECONDS}.`,
  );
}

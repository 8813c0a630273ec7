import { refuse } from "@/lib/platform/errors.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import type { Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";

/** Parses a Pawprint that is about to be stored for this agent. */
export function readSource(source: string, agent: string): Pawprint {
  if (source.includes("\0") || !source.isWellFormed()) {
    refuse("invalid_pawprint", "The Pawprint holds NUL or broken characters. Save it as UTF-8.");
  }
  let pawprint: Pawprint;
  try {
    pawprint = parsePawprint(source);
  } catch (error) {
    refuse("invalid_pawprint", messageOf(error));
  }
  if (pawprint.id !== agent) refuse("invalid_pawprint", `The Pawprint's id is ${pawprint.id}, not ${agent}.`);
  return pawprint;
}

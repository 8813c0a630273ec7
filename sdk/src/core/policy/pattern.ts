import type { RE2JS } from "re2js";
import { loadRe2 } from "../on-demand/libraries.cjs";
import { ValueError } from "../pawprint/errors.ts";

/** Compiles a user's regular expression for RE2, which matches in linear time. */
export function compilePattern(pattern: string, at?: number | string): RE2JS {
  const { RE2JS } = loadRe2();
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern));
  } catch (error) {
    const suggestion = "Patterns use RE2 syntax, which has no lookaround or backreferences.";
    throw new ValueError(
      `The pattern "${pattern}" is not valid: ${(error as Error).message}.`,
      suggestion,
      at,
    );
  }
}

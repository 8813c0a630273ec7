import type { Call } from "../call.ts";
import type { JsonObject } from "../json.ts";
import { snapshot } from "../protocol/snapshot.ts";
import { messageOf, Refusal } from "../refusal.ts";
import type { Skill } from "./services.ts";
import { TIMED_OUT, within } from "./timing.ts";

const FACTS_TIMEOUT_MS = 30_000;

/** The skill's facts for this call. The Refusal that it throws may quote a secret, so mask its message. */
export async function fetchFacts(skill: Skill, { args, context }: Call): Promise<JsonObject | undefined> {
  if (!skill.facts) return undefined;
  try {
    const asked = Promise.resolve(skill.facts(snapshot(args, "args"), snapshot(context, "context")));
    const facts = await within(FACTS_TIMEOUT_MS, asked);
    if (facts === TIMED_OUT) throw new Error(`no answer in ${FACTS_TIMEOUT_MS / 1000} seconds`);
    return snapshot(facts, "facts");
  } catch (error) {
    throw new Refusal(
      "facts_unavailable",
      `The facts for this call could not be fetched: ${messageOf(error)}`,
    );
  }
}

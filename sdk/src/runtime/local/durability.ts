import type { ActionEvent } from "../../core/action/event.ts";
import type { Rules } from "../../core/action/rules.ts";
import type { Durability } from "../../core/gate/services.ts";
import { attempt } from "../../core/refusal.ts";

/** A process may exit or be frozen as soon as a call returns, so only a lookup's ending is left to the spool. */
export function durabilityOf(events: readonly ActionEvent[], rules: () => Rules): Durability {
  const areStarts = events.every(({ type }) => type === "started");
  // An outcome is recorded even if the Pawprint has become unusable meanwhile.
  const areLookups = attempt(() =>
    events.every(({ capability }) => rules().policy.isLocallyDecidable(capability)),
  );
  if (areLookups === true) return areStarts ? "queued" : "stored";
  return areStarts ? "stored" : "delivered";
}

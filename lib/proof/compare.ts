import { sha256 } from "@/lib/platform/ids.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { canonicalJson, type Json } from "@/sdk/src/core/json.ts";
import { Fault } from "@/sdk/src/core/proof/fault.ts";
import { replay } from "@/sdk/src/core/proof/replay.ts";
import type { StoredReceipt } from "./load-receipts.ts";

const PROVEN = ["id", "agent", "source", "status", "version", "created_at", "updated_at", "erased"] as const;

/** An event clears these by setting them to undefined, which its JSON doesn't show. So a stored copy may lack them. */
const CLEARABLE = ["facts", "headline", "charges", "late_outcome"];

export interface Comparison {
  /** What the events say if they are whole, and otherwise what is stored. */
  action: Action | undefined;
  problem?: string;
}

/** Sets a stored action beside the one that its events tell of. */
export function compareWithEvents({ stored, listed, records }: StoredReceipt): Comparison {
  let told: Action;
  try {
    told = replay(sha256, records);
  } catch (error) {
    if (error instanceof Fault) return { action: stored, problem: error.message };
    throw error;
  }
  if (!stored || !listed)
    return {
      action: told,
      problem: "Its stored copy was deleted or ruined. What is shown comes from its events.",
    };
  if (stored.version > told.version) {
    return { action: stored, problem: `The ledger has ${told.version} of its ${stored.version} events.` };
  }
  const fields = Object.keys({ ...told.record, ...stored.record }).filter(
    (field) => field in stored.record || !CLEARABLE.includes(field),
  );
  const differing = new Set([
    ...differences(PROVEN, stored, told),
    ...differences(Object.keys(listed), listed, told),
    ...differences(fields, stored.record, told.record),
  ]);
  if (differing.size === 0) return { action: { ...stored, record: told.record } };
  const problem = `Its stored copy differs from its events in: ${[...differing].join(", ")}. What is shown comes from its events.`;
  return { action: told, problem };
}

function differences(fields: readonly string[], one: object, other: object): string[] {
  const textOf = (object: object, field: string): string =>
    JSON.stringify(Reflect.get(object, field) ?? null);
  const sorted = (text: string): string => canonicalJson(JSON.parse(text) as Json);
  return fields.filter((field) => {
    const [first, second] = [textOf(one, field), textOf(other, field)];
    return first !== second && sorted(first) !== sorted(second);
  });
}

import type { Action } from "@/sdk/src/core/action/action.ts";
import type { Call } from "@/sdk/src/core/call.ts";
import { needsAssessing } from "@/sdk/src/core/classify/classify.ts";
import { riskOfName } from "@/sdk/src/core/classify/verbs.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import type { Path } from "@/sdk/src/core/policy/paths.ts";

export type Gap = "masked" | "withheld" | "erased";

/**
 * A recorded call, and where it lacks values that the live decision had. A secret is not among them: no
 * decision ever sees one.
 */
export interface Sight {
  call: Call;
  hidden: readonly Path[];
  gap: Gap;
  /** Set when no value at all can be read, so that the checks which read the whole call can't be made either. */
  isBlind: boolean;
}

const PARTS = ["args", "context", "facts"] as const;
const EVERYTHING: Path[] = [...PARTS, "objective", "risk"].map((part) => [part]);
/** What `summarise` leaves of a value. */
const SHAPE = /^(?:null|number|boolean|(?:string|array|object)\(\d+\))$/;

export function sightOf({ erased, source }: Action, call: Call): Sight {
  if (erased) return { call, hidden: EVERYTHING, gap: "erased", isBlind: true };
  if (isSummary(call)) {
    const hidden: Path[] = PARTS.flatMap((part) => Object.keys(call[part] ?? {}).map((key) => [part, key]));
    if (call.objective) hidden.push(["objective"]);
    if (needsAssessing(riskOfName(call.capability), call.args)) hidden.push(["risk"]);
    return { call: { ...call, constraints: {} }, hidden, gap: "withheld", isBlind: true };
  }
  const hidden: Path[] = [];
  for (const part of PARTS) findMasked(call[part], [part], hidden);
  findMasked(call.objective, ["objective"], hidden);
  const gap = hidden.length > 0 ? "masked" : "withheld";
  // Another system's log has no facts, though the agent would bring them.
  if (source === "import" && !call.facts) hidden.push(["facts"]);
  return { call, hidden, gap, isBlind: false };
}

function isSummary(call: Call): boolean {
  let hasShape = false;
  for (const part of PARTS) {
    const fields = call[part];
    for (const key in fields) {
      const value = fields[key];
      if (typeof value !== "string" || !SHAPE.test(value)) return false;
      hasShape = true;
    }
  }
  return call.objective ? SHAPE.test(call.objective) : hasShape;
}

function isMasked(text: string): boolean {
  return text.includes("[personal:") || text === "[redacted]";
}

function findMasked(value: Json | undefined, path: (string | number)[], found: Path[]): void {
  if (typeof value === "string" && isMasked(value)) found.push([...path]);
  if (typeof value !== "object" || value === null) return;
  for (const key in value) {
    if (isMasked(key)) return void found.push([...path]);
    path.push(Array.isArray(value) ? Number(key) : key);
    findMasked((value as Record<string, Json>)[key], path, found);
    path.pop();
  }
}

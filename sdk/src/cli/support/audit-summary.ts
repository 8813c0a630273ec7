import type { ActionEvent } from "../../core/action/event.ts";
import { fromPython } from "../../core/audit/python-event.ts";
import { parsePythonJson } from "../../core/audit/python-json.ts";
import { isJsonObject } from "../../core/json.ts";
import { MAX_NAME_LENGTH } from "../../core/protocol/limits.ts";
import { attempt, isRefusal } from "../../core/refusal.ts";
import { asEvent } from "../../runtime/audit/read-events.ts";
import { sha256 } from "../../runtime/crypto.ts";
import { LastStates, type State } from "./last-states.ts";
import { MAX_LISTED, readLog } from "./log-lines.ts";
import { requireFile } from "./read-file.ts";

export type Counts = Record<string, number>;

export interface Summary {
  actions: number;
  events: number;
  first_at?: string;
  last_at?: string;
  statuses: Counts;
  /** By status, for each capability. */
  capabilities: Record<string, Counts>;
  blocked_by: Counts;
  /** Some of the actions that started and have no known outcome. */
  unsettled: Pick<State, "id" | "status" | "capability">[];
  torn: { count: number; lines: { file: string; line: number }[] };
}

/** An agent can make up names without end. */
const MAX_NAMES = 1_000;
const OTHERS = "(others)";

/** Streams audit files, and counts each action once, by its last status. */
export function summariseAudit(files: string[], states = new LastStates()): Summary {
  const summary: Summary = {
    actions: 0,
    events: 0,
    first_at: undefined,
    last_at: undefined,
    statuses: table(),
    capabilities: table(),
    blocked_by: table(),
    unsettled: [],
    torn: { count: 0, lines: [] },
  };
  try {
    for (const file of files) readInto(summary, states, file);
    const [capabilityKey, reasonKey] = [boundedKeys(), boundedKeys()];
    for (const { id, status, capability, reason } of states.drain()) {
      summary.actions++;
      count(summary.statuses, status);
      count((summary.capabilities[capabilityKey(capability || "(none)")] ??= table()), status);
      if (reason) count(summary.blocked_by, reasonKey(reason));
      const isUnsettled = status === "in_doubt" || status === "running";
      if (isUnsettled && summary.unsettled.length < MAX_LISTED)
        summary.unsettled.push({ id, status, capability });
    }
    return summary;
  } finally {
    states.close();
  }
}

function readInto(summary: Summary, states: LastStates, file: string): void {
  requireFile(file);
  for (const { line, item: event } of readLog(file, eventOf)) {
    if (!event) {
      if (++summary.torn.count <= MAX_LISTED) summary.torn.lines.push({ file, line });
      continue;
    }
    summary.events++;
    const { action_id, version, status, capability, data } = event;
    const id = action_id.slice(0, MAX_NAME_LENGTH);
    const at = new Date(event.at).toISOString();
    if (!summary.first_at || at < summary.first_at) summary.first_at = at;
    if (!summary.last_at || at > summary.last_at) summary.last_at = at;
    const code: unknown = status === "blocked" ? data.decision?.reason_codes?.[0] : undefined;
    const reason = typeof code === "string" ? code.slice(0, MAX_NAME_LENGTH) : undefined;
    states.add({ id, version, status, capability: capability.slice(0, MAX_NAME_LENGTH), reason });
  }
}

function eventOf(text: string): ActionEvent | undefined {
  const value = parsePythonJson(text);
  const event = isJsonObject(value)
    ? (asEvent(value) ?? attempt(() => fromPython(value, sha256)))
    : undefined;
  return isRefusal(event) ? undefined : event;
}

/** With no prototype, so that a capability can be named `constructor`. */
function table<T>(): Record<string, T> {
  return Object.create(null) as Record<string, T>;
}

function count(counts: Counts, key: string): void {
  counts[key] = (counts[key] ?? 0) + 1;
}

function boundedKeys(): (name: string) => string {
  const seen = new Set<string>();
  return (name) => {
    if (seen.size < MAX_NAMES) seen.add(name);
    return seen.has(name) ? name : OTHERS;
  };
}

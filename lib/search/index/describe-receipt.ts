import { reviewTime } from "@/lib/receipts/review-time.ts";
import type { ActionEvent, EventType } from "@/sdk/src/core/action/event.ts";
import type { Decision } from "@/sdk/src/core/policy/decision.ts";
import type { ErasureEvent } from "@/sdk/src/core/proof/erasure.ts";
import type { Describer } from "./describer.ts";
import { TIME } from "./keys.ts";

const OUTLINE = ["status", "agent", "capability", "source"] as const;
type Outline = Pick<ActionEvent, (typeof OUTLINE)[number] | "action_id" | "at">;

const ANSWERS = new Set<EventType>(["approved", "approval_added", "rejected", "edited", "settled"]);

/** The start of its hash, which is plenty to tell buckets apart. */
export function shortBucket(bucket: string): string {
  return bucket.slice(0, 16);
}

function describeOutline(to: Describer, outline: Outline): void {
  for (const field of OUTLINE) to.name(field, outline[field]);
  to.number(TIME, Date.parse(outline.at) || 0);
  to.ownText(outline.action_id);
}

export function describeErased(to: Describer, erasure: ErasureEvent): void {
  const { source, created_at, executor, effect } = erasure.data.kept;
  describeOutline(to, { ...erasure, source, at: created_at });
  to.name("executor", executor);
  to.name("decision", effect);
  to.name("event", erasure.type);
}

/** A receipt is found by all that its events ever said, and by its latest status and numbers. */
export function describeReceipt(to: Describer, events: readonly ActionEvent[]): void {
  const { action_id, agent, capability, source, at, data } = events[0] as ActionEvent;
  const { status } = events.at(-1) as ActionEvent;
  describeOutline(to, {
    status,
    agent,
    capability: data.request?.call.capability ?? capability,
    source,
    at,
    action_id,
  });
  to.text(agent);
  for (const event of events) describeEvent(to, event);

  const latest = <Value>(read: (data: ActionEvent["data"]) => Value | undefined): Value | undefined =>
    events.reduce<Value | undefined>((found, event) => read(event.data) ?? found, undefined);
  const version = latest(({ policy }) => policy?.published);
  to.number("version", version);
  to.number(
    "duration",
    latest(({ outcome }) => outcome?.duration_ms),
  );
  to.number(
    "risk",
    latest(({ decision }) => decision?.risk_score),
  );
  // An agent's own limits are not the console's.
  const charges = (source === "console" && latest(({ charges }) => charges)) || [];
  for (const { bucket } of charges) to.name("bucket", shortBucket(bucket));
  to.number("counted", charges[0]?.at);
  to.number("review_time", reviewTime(events));
}

function describeEvent(to: Describer, { type, actor, data }: ActionEvent): void {
  const { request, decision, grant = data.grant_made } = data;
  if (request) {
    const { call, run_id, on_behalf_of } = request;
    to.name("run", run_id);
    to.name("for", on_behalf_of);
    to.name("executor", request.executor);
    for (const text of [run_id, on_behalf_of, call.capability, call.objective]) to.text(text);
    to.fields("args", call.args);
    to.fields("context", call.context);
    to.fields("facts", call.facts);
  }
  if (decision) describeDecision(to, decision);
  to.fields("args", data.edits);
  to.fields("facts", data.facts);
  for (const outcome of [data.outcome, data.late_outcome]) {
    to.fields("result", outcome?.result);
    to.name("error", outcome?.error?.code);
    to.text(outcome?.error?.message);
  }
  to.name("event", type);
  if (ANSWERS.has(type)) to.name("reviewer", actor?.name);
  for (const text of [actor?.name, data.headline?.title, data.answer?.note, data.comment]) to.text(text);
  to.text(grant?.id);
  to.text(grant?.by.name);
}

function describeDecision(to: Describer, { decision, reasons, reason_codes, message }: Decision): void {
  to.name("decision", decision);
  for (const code of reason_codes) to.name("reason", code);
  // An entry that was overruled decided nothing.
  for (const { effect, entry, code } of reasons) if (effect === decision) to.name("rule", entry ?? code);
  if (decision === "deny") for (const text of [message, ...reason_codes]) to.text(text);
}

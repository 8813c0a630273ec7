import type { CallOptions } from "../core/gate/request.ts";
import type { ActionResult } from "../core/gate/result.ts";
import { canonicalJson, type JsonObject } from "../core/json.ts";
import { snapshot } from "../core/protocol/snapshot.ts";
import { attempt, Refusal } from "../core/refusal.ts";
import { randomId, sha256 } from "../runtime/crypto.ts";
import { sessions } from "../runtime/session/current.ts";

const MOST_REMEMBERED = 10_000;

/** Outside a run, the keys of the calls that were held, by all that they asked. */
const heldKeys = new Map<string, { key: string; expires: number }>();
/** The key of the held call that a later call went on with, by the later one's own key, which its replay brings. */
const continuedKeys = new Map<string, string>();

export interface CallKey {
  key: string;
  /** Takes the call's result. After `held`, the next identical call gets this key. */
  note(result: Pick<ActionResult, "status" | "actionReceipt">): void;
}

/**
 * The idempotency key of a model's call, whose `text` is all that it asks. A numbered id names a call only within a
 * run. Outside one, a key of its own keeps the call from joining its twin in another conversation, so a model's repeat
 * of a held call has to be given that call's key.
 */
export function keyOfCall(id: string, name: string, text: string, options: CallOptions): CallKey {
  const isInRun = (options.runId ?? sessions.getStore()?.givenRunId) !== undefined;
  const own = isInRun || isUnique(id, name) ? sha256(id + text) : randomId();
  if (isInRun) return { key: own, note: () => {} };
  const asked = (): string =>
    sha256(
      text +
        canonicalJson([options.onBehalfOf ?? null, copyOf(options.context), copyOf(options.constraints)]),
    );
  const key = continuedKeys.get(own) ?? (heldKeys.size > 0 ? takeHeldKey(asked()) : undefined) ?? own;
  if (key !== own) remember(continuedKeys, own, key);
  return {
    key,
    note: ({ status, actionReceipt: { review } }) => {
      const expires = review?.expires_at ? Date.parse(review.expires_at) : Infinity;
      if (status === "held") remember(heldKeys, asked(), { key, expires });
    },
  };
}

function takeHeldKey(asked: string): string | undefined {
  const held = heldKeys.get(asked);
  heldKeys.delete(asked);
  return held && Date.now() < held.expires ? held.key : undefined;
}

function remember<Value>(map: Map<string, Value>, name: string, value: Value): void {
  map.set(name, value);
  const [oldest = name] = map.keys();
  if (map.size > MOST_REMEMBERED) map.delete(oldest);
}

/** What JSON can't hold has no text, and the gate refuses it. */
export function copyOf(value: object | undefined): JsonObject | null {
  const copy = attempt(() => snapshot(value, "args"));
  return copy instanceof Refusal ? null : copy;
}

const ids = new WeakMap<object, string>();

/** A random id that stays the same for as long as the object lives. */
export function idOf(object: object): string {
  const id = ids.get(object) ?? randomId();
  ids.set(object, id);
  return id;
}

/** Whether an id has a random part. Some providers number their calls instead: `call_0`, `functions.search:0`. */
export function isUnique(id: string, name: string): boolean {
  const parts = id.match(/[\da-f]{8}-[\da-f]{4}-|[\da-z]{16,}/gi) ?? [];
  return parts.some((part) => !/0{8}/.test(part) && !name.includes(part.replace(/\d+$/, "") || " "));
}

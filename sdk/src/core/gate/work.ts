import { OFFER_MS } from "../action/untold.ts";
import type { ActionView } from "../action/view.ts";
import { DAY_MS } from "../pawprint/duration.ts";
import { isRefusal, messageOf } from "../refusal.ts";
import type { ActionResult } from "./result.ts";
import { RATE_LIMITED, UNREACHABLE, type Authority } from "./services.ts";
import { pause } from "./timing.ts";

export interface WorkOptions {
  /** Stops taking new work. `work` then resolves once the skills that started have ended. */
  signal?: AbortSignal;
  /** Deals with what is due now, and resolves. */
  once?: boolean;
  /**
   * Told of each ending: an approval that this worker ran, a rejection, an expiry. If it throws, or the
   * process dies first, a worker is told again after 30 seconds.
   */
  onSettled?: (result: ActionResult) => unknown;
  /** How many actions to deal with at a time. Defaults to 8. */
  concurrency?: number;
}

export interface Attended {
  result: ActionResult;
  /** `held`: it is still approved, but can't run here now. `passed`: it is now another's to deal with. */
  verdict: "settled" | "held" | "passed";
}

export interface Workplace {
  authority: Authority;
  attend(action: ActionView): Promise<Attended>;
  warn(message: string): void;
}

/** Each cause is warned of once, among the latest this many. */
const MOST_WARNINGS = 100;
const RETRY_MS = 500;
/** How long to leave an approval that can't run here, as when its facts are away. */
const HELD_MS = 15_000;

/** Runs approvals as they come and reports endings. Resolves to how many it settled. */
export async function work(place: Workplace, options: WorkOptions): Promise<number> {
  const { signal, once = false, onSettled, concurrency = 8 } = options;
  if (!(Number.isInteger(concurrency) && concurrency >= 1))
    throw new TypeError("concurrency must be 1 or more.");
  const underWay = new Map<string, Promise<void>>();
  const heldUntil = new Map<string, number>();
  let settled = 0;

  const warned = new Set<string | undefined>();

  /** No process gains another's secret, so such an approval is left for good. */
  const hold = (id: string, why: string | undefined, forGood = false): void => {
    heldUntil.set(id, Date.now() + (once || forGood ? DAY_MS : HELD_MS));
    if (warned.has(why)) return;
    if (warned.size >= MOST_WARNINGS) warned.clear();
    warned.add(why);
    place.warn(`work() left ${id} for later: ${why}`);
  };
  const deal = async (action: ActionView): Promise<void> => {
    const { result, verdict } = await place.attend(action);
    if (verdict === "passed") return;
    if (verdict === "held")
      return hold(action.id, result.error?.message, result.error?.code === "secret_unavailable");
    const status = action.status === "approved" ? (result.status as ActionView["status"]) : action.status;
    const renewal = setInterval(() => void place.authority.hear(action, status, "busy_worker"), OFFER_MS / 3);
    try {
      await onSettled?.(result);
    } finally {
      clearInterval(renewal);
    }
    settled++;
    await place.authority.hear(action, status, "worker");
  };
  const begin = (action: ActionView): void => {
    const dealing = deal(action).catch((error: unknown) => hold(action.id, messageOf(error)));
    underWay.set(
      action.id,
      dealing.finally(() => underWay.delete(action.id)),
    );
  };

  try {
    while (!signal?.aborted) {
      for (const [id, until] of heldUntil) if (until <= Date.now()) heldUntil.delete(id);
      const wasBusy = underWay.size > 0;
      const skip = [...underWay.keys(), ...heldUntil.keys()];
      const due = await collect(place.authority, { skip, limit: concurrency - underWay.size, once, signal });
      if (!due) break;
      due.forEach(begin);
      if (once && due.length === 0 && !wasBusy) break;
      if (underWay.size >= concurrency || (once && due.length === 0 && underWay.size > 0))
        await Promise.race(underWay.values());
    }
  } finally {
    await Promise.all(underWay.values());
  }
  return settled;
}

/** A worker that is meant to stay waits out an outage. A refused key ends any worker. */
async function collect(
  authority: Authority,
  { once, ...wanted }: { skip: string[]; limit: number; once: boolean; signal: AbortSignal | undefined },
): Promise<ActionView[] | undefined> {
  try {
    await authority.rules();
    return await authority.collect({ ...wanted, wait: !once });
  } catch (error) {
    if (wanted.signal?.aborted) return undefined;
    if (once || !isRefusal(error) || (error.code !== UNREACHABLE && error.code !== RATE_LIMITED)) throw error;
    await pause(RETRY_MS);
    return [];
  }
}

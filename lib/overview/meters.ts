// A bucket is stored as a hash. Which limit it belongs to, and for whom, is worked out from an action that used it.
import { digestFor } from "@/lib/actions/batch-book.ts";
import { recordedCall } from "@/lib/actions/recorded-call.ts";
import { columnKey } from "@/lib/actions/review-row.ts";
import type { Action, Reservation } from "@/sdk/src/core/action/action.ts";
import { bucketOf } from "@/sdk/src/core/action/judge.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import type { Meter } from "@/sdk/src/core/policy/meters.ts";

export interface NamedCharge extends Reservation {
  meter: Meter;
  /** Left out when the record has it only masked. */
  per?: string[];
}

/** The same name may have another `per` in another Pawprint. Those buckets are not this limit's. */
export function meterKey({ kind, id, perText }: Pick<Meter, "kind" | "id" | "perText">): string {
  return columnKey(perText ? `${kind} ${id} ${perText}` : `${kind} ${id}`);
}

/** `rules` are those that decided the action. */
export function nameCharges(projectId: string, action: Action, { policy }: Rules): NamedCharge[] {
  const { charges = [] } = action.record;
  const call = recordedCall(action);
  const book = { digest: digestFor(projectId) };
  const meters = new Map(policy.meters(call.capability).map((meter) => [meterKey(meter), meter]));
  const named = new Map<string, Pick<NamedCharge, "meter" | "per">>();
  const settled = new Set<string>();
  for (const { bucket, amount, perText } of policy.gauges(call, Date.parse(action.created_at))) {
    const [kind, id, ...per] = JSON.parse(bucket) as [Meter["kind"], string, ...string[]];
    const key = meterKey({ kind, id, perText });
    const hash = bucketOf(book, action.agent, bucket);
    const isCharged = charges.some((charge) => charge.bucket === hash);
    if (isCharged) named.set(hash, { meter: meters.get(key) as Meter, per });
    if (isCharged || amount === 0) settled.add(key);
  }

  // A masked value hashes to another bucket, but charges are in the order of their limits.
  const left = [...meters].filter(([key]) => !settled.has(key));
  const unnamed = charges.filter(({ bucket }) => !named.has(bucket));
  if (left.length === unnamed.length)
    left.forEach(([, meter], at) => named.set((unnamed[at] as Reservation).bucket, { meter }));
  return charges.flatMap((charge) => {
    const name = named.get(charge.bucket);
    return name ? { ...charge, ...name } : [];
  });
}

import type { Queryable } from "@/lib/db/database.ts";
import type { DeliveryStatus } from "../topics.ts";

/** A delivery that this instance is sending. If it dies, the lease ends and another sends it under the same id. */
export interface Leased {
  id: string;
  topic: string;
  actionId: string | null;
  seq: number | null;
  recipient: string | null;
  /** Counting this one. It is also the lease's token. */
  attempts: number;
}

export interface Ending {
  status: Exclude<DeliveryStatus, "sending">;
  responseStatus?: number;
  detail?: string;
  /** With `waiting`. */
  retryInSeconds?: number;
}

const TAKE =
  "UPDATE deliveries SET status = 'sending', attempts = attempts + 1, due_at = now() + interval '1 minute'";
const LEASED = `RETURNING id, topic, action_id AS "actionId", seq::float8 AS seq, recipient, attempts`;

const TAKE_DUE = `${TAKE} WHERE id = ANY (ARRAY(
    SELECT id FROM deliveries WHERE channel_id = $1 AND due_at <= now()
    ORDER BY due_at, number LIMIT $2::text::int FOR UPDATE SKIP LOCKED
  )) ${LEASED}`;

const TAKE_ONE = `${TAKE} WHERE id = $1 AND (status <> 'sending' OR due_at <= now()) ${LEASED}`;

// One whose channel was turned off meanwhile is no longer `sending`: its end is kept, but it gets no retry.
const END = `
  UPDATE deliveries SET status = e.status, response_status = e."responseStatus", detail = e.detail,
    due_at = now() + e."retryInSeconds" * interval '1 second'
  FROM json_to_record($3::text::json) AS e (status text, "responseStatus" int, detail text, "retryInSeconds" float8)
  WHERE id = $1 AND attempts = $2::text::int AND (deliveries.status = 'sending' OR e.status <> 'waiting')`;

export function leaseDue({ sql }: Queryable, channelId: string, most: number): Promise<Leased[]> {
  return sql<Leased>(TAKE_DUE, [channelId, String(most)]);
}

/** Whether or not it is due. Undefined if it is being sent. */
export async function leaseOne({ sql }: Queryable, id: string): Promise<Leased | undefined> {
  return (await sql<Leased>(TAKE_ONE, [id]))[0];
}

/** Changes nothing if a later attempt has taken over. */
export async function endLease({ sql }: Queryable, { id, attempts }: Leased, ending: Ending): Promise<void> {
  await sql(END, [id, String(attempts), JSON.stringify(ending)]);
}

import { reviewersOf } from "@/lib/access/reviewers.ts";
import { onlyRow, type Database, type Queryable } from "@/lib/db/database.ts";
import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import type { EventType } from "@/sdk/src/core/action/event.ts";
import { concerns, statusAwaited } from "../audience.ts";
import { loadEscalationSteps } from "../escalations.ts";
import { loadActions } from "../load-actions.ts";
import { TOPIC_OF } from "../topics.ts";
import { tellAgain } from "./after-pause.ts";
import { enqueue, enqueueForPeople, type Notification } from "./enqueue.ts";

/** Short pieces, since the embedded database does nothing else meanwhile. */
const PIECE_EVENTS = 2_000;
const PIECE_NOTIFICATIONS = 100;
/** A channel with this many due reads no further for now. The ledger holds the rest, so nothing is lost. */
const MOST_DUE = 1_000;

const PROGRESS = `
  SELECT size::float8 AS size, (
    SELECT count(*)::int FROM (SELECT FROM deliveries WHERE channel_id = $2 AND due_at <= now() LIMIT ${MOST_DUE}) d
  ) AS due FROM ledger_heads WHERE project_id = $1`;

// No content is read here. The types in $5 count only for an action that came before a person. An edit
// counts when its editor's approval, which is the next event, was not enough.
const NEXT_PIECE = `
  SELECT e.seq::float8 AS seq, e.type, e.action_id FROM ledger_events e
  WHERE e.project_id = $1 AND e.seq > $2::text::bigint AND e.seq <= $3::text::bigint
    AND e.source = 'console' AND e.type = ANY (string_to_array($4, ' '))
    AND (e.type <> ALL (string_to_array($5, ' ')) OR EXISTS (
      SELECT FROM (SELECT project_id, type FROM ledger_events WHERE action_id = e.action_id OFFSET 0) earlier
      WHERE earlier.project_id = $1 AND earlier.type IN ('review_requested', 'in_doubt')))
    AND (e.type <> 'edited' OR (SELECT type FROM ledger_events WHERE project_id = $1 AND seq = e.seq + 1) = 'approval_added')
  ORDER BY e.seq LIMIT ${PIECE_NOTIFICATIONS}`;

// It need not wait for the disk: if it is lost, the piece is read again, and a lease, which does wait, comes
// before anything is sent.
const MOVE_CURSOR = `
  UPDATE notification_channels SET position = $3::text::bigint
  WHERE id = $1 AND position = $2::text::bigint AND enabled
  RETURNING set_config('synchronous_commit', 'off', true)`;

/** Turns the next piece of the ledger into a channel's deliveries. True if there is more to read. */
export async function collect(db: Database, channel: NotificationChannel): Promise<boolean> {
  const from = Number(channel.position);
  const { size, due } = onlyRow(
    await db.sql<{ size: number; due: number }>(PROGRESS, [channel.projectId, channel.id]),
  );
  if (from >= size || due >= MOST_DUE) return false;

  const pieceEnd = Math.min(size, from + PIECE_EVENTS);
  const rows = await readPiece(db, channel, pieceEnd);
  const to = rows[PIECE_NOTIFICATIONS - 1]?.seq ?? pieceEnd;
  const resumptions = rows.flatMap(({ type, seq }) => (type === "resumed" ? seq : []));
  const events = rows.flatMap(({ seq, type, action_id: actionId }): Notification[] => {
    const topic = type !== "resumed" && TOPIC_OF[type];
    return topic ? [{ seq, topic, actionId, recipient: null }] : [];
  });
  const moveCursor = async ({ sql }: Queryable): Promise<boolean> =>
    (await sql(MOVE_CURSOR, [channel.id, String(from), String(to)])).length > 0;
  const notifications =
    channel.kind === "email" && events.length > 0 ? await addressed(db, channel, events) : events;

  if (notifications.length + resumptions.length === 0) await moveCursor(db);
  else {
    // One transaction, so that neither a crash nor a second instance can drop an event or take it twice.
    await db.transaction(async (tx) => {
      if (!(await moveCursor(tx))) return;
      if (resumptions.length > 0) notifications.push(...(await tellAgain(tx, channel, resumptions)));
      await (channel.kind === "webhook" ? enqueue : enqueueForPeople)(tx, channel, notifications);
    });
  }
  return to < size;
}

interface Row {
  seq: number;
  type: EventType | "resumed";
  action_id: string;
}

function readPiece({ sql }: Queryable, channel: NotificationChannel, end: number): Promise<Row[]> {
  const typesOf = (topics: string[]): string =>
    Object.entries({ ...TOPIC_OF, resumed: "action.decided" })
      .flatMap(([type, topic]) => (topics.includes(topic) ? [type] : []))
      .join(" ");
  return sql<Row>(NEXT_PIECE, [
    channel.projectId,
    String(channel.position),
    String(end),
    typesOf(channel.events),
    typesOf(channel.allActions ? [] : ["action.finished"]),
  ]);
}

/** One for each person who should hear of each event. */
async function addressed(
  db: Queryable,
  { projectId }: NotificationChannel,
  events: Notification[],
): Promise<Notification[]> {
  const reviewers = await reviewersOf(db, projectId);
  const escalated = events
    .filter(({ topic }) => topic === "review.escalated")
    .map(({ actionId }) => actionId);
  const steps = await loadEscalationSteps(db, projectId, escalated);
  const notifications: Notification[] = [];
  for await (const action of loadActions(
    db,
    projectId,
    events.map(({ actionId }) => actionId),
  )) {
    const current = events.filter(
      ({ actionId, topic }) => actionId === action.id && action.status === statusAwaited(topic),
    );
    for (const event of current) {
      for (const person of reviewers.forRequest(action).people)
        if (concerns(event.topic, action, person, steps.get(event.seq)))
          notifications.push({ ...event, recipient: person.name });
    }
  }
  return notifications.sort((one, other) => one.seq - other.seq);
}

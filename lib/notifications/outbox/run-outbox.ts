import { setTimeout as sleep } from "node:timers/promises";
import { topics } from "@/lib/db/signals.ts";
import { canSendMail } from "@/lib/mail/send-mail.ts";
import { Alarm } from "@/lib/platform/alarm.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { provideEmailChannels } from "../channels/email-channel.ts";
import { Courier } from "./courier.ts";

/** The poll finds retries and digests that have come due, and whatever a lost signal would have told. */
const POLL_MS = 1_000;
/** A busy project signals with every commit. */
const SPACING_MS = 100;
const NEW_CHANNELS = [topics.channels, topics.projects];

const IN_USE = `notification_channels c JOIN ledger_heads h USING (project_id)
  WHERE c.enabled AND (c.kind <> 'email' OR $1::text::boolean)`;
const CHANNELS = `SELECT c.id, c.project_id FROM ${IN_USE}`;
const WITH_WORK = `SELECT c.id FROM ${IN_USE} AND (c.position < h.size
  OR (SELECT min(due_at) FROM deliveries WHERE channel_id = c.id AND due_at IS NOT NULL) <= now())`;

/** Sends notifications until the console stops. Any number of instances may run it at once. */
export async function runOutbox(platform: Platform): Promise<void> {
  const courier = new Courier(platform);
  try {
    while (!platform.stopping.aborted) {
      const alarm = new Alarm(platform, NEW_CHANNELS, undefined);
      await pollThenListen(platform, courier, alarm).finally(() => alarm.dispose());
    }
  } finally {
    await courier.rest();
  }
}

/** Only projects that have a channel are listened to, so the others cost nothing. */
async function pollThenListen(platform: Platform, courier: Courier, alarm: Alarm): Promise<void> {
  await provideEmailChannels(platform);
  const withEmail = [String(canSendMail(platform))];
  const channels = await platform.db.sql<{ id: string; project_id: string }>(CHANNELS, withEmail);
  // Listen before looking for work, so that no signal falls in between.
  alarm.add(channels.map(({ project_id }) => topics.project(project_id)));
  for (const { id } of channels.length > 0 ? await platform.db.sql<{ id: string }>(WITH_WORK, withEmail) : [])
    courier.wake(id);

  for (const nextPoll = Date.now() + POLL_MS; Date.now() < nextPoll && !alarm.ended;) {
    const rung = await alarm.next(nextPoll - Date.now());
    if (rung.length === 0 || rung.some((topic) => NEW_CHANNELS.includes(topic))) return;
    for (const { id, project_id } of channels)
      if (rung.includes(topics.project(project_id))) courier.wake(id);
    await sleep(SPACING_MS);
  }
}

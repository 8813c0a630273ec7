import { Webhook } from "standardwebhooks";
import { expect, onTestFinished } from "vitest";
import { newId } from "@/lib/platform/ids.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { TestProject } from "./api.ts";
import { startReceiver, type Received } from "./receiver.ts";

export const LOOPBACK_ALLOWED = { PAWLY_ALLOWED_HOSTS: "127.0.0.1" };

export async function deliveriesOf({ api, path }: TestProject, query = "") {
  return (await api.ok("GET", `${path}/deliveries?limit=500&${query}`)).items;
}

/** A channel that leads to a receiver of its own. */
export async function addChannel(project: TestProject, kind: "slack" | "webhook", more = {}) {
  const { api } = project;
  const receiver = await startReceiver();
  const view = await api.ok("POST", `${project.path}/channels`, {
    kind,
    name: "Ours",
    url: receiver.url,
    ...more,
  });
  const path = `${project.path}/channels/${view.id}`;
  onTestFinished(async () => {
    // So that no retry goes to a port that someone else has by then. The console may be gone already.
    await api.send("DELETE", path).catch(() => {});
    receiver.stop();
  });
  const verify = ({ body, headers }: Received) => new Webhook(view.signing_secret).verify(body, headers);
  return {
    ...view,
    path,
    receiver,
    verify,
    events: () => receiver.requests.map(verify),
    actionIds: () =>
      receiver
        .payloads()
        .map(({ data }) => data.action_id)
        .sort(),
    log: () => deliveriesOf(project, `channel_id=${view.id}`),
    test: () => api.ok("POST", `${path}/test`),
    change: (changes: object) => api.ok("PATCH", path, changes),
  };
}

/** A channel with no address, so that nothing is ever sent, and a delivery on it. */
export async function idleChannel({ db: { prisma } }: Platform, { id: projectId }: TestProject) {
  const [channel_id, delivery_id] = [newId("chn"), newId("msg")];
  await prisma.notificationChannel.create({
    data: { id: channel_id, projectId, kind: "webhook", name: "Idle", enabled: false, position: 0 },
  });
  await prisma.delivery.create({
    data: { id: delivery_id, projectId, channelId: channel_id, topic: "test", status: "failed" },
  });
  return { channel_id, delivery_id };
}

/** Ages a project's deliveries, as if this much time had passed. */
export async function letPass({ db }: Platform, { id }: TestProject, time: string) {
  await db.sql(
    `UPDATE deliveries SET due_at = due_at - $2::text::interval, created_at = created_at - $2::text::interval
     WHERE project_id = $1`,
    [id, time],
  );
}

/** Waits until every channel has read the whole ledger and sent what is due. What hasn't come by then won't. */
export async function outboxAtRest({ db }: Platform, { id }: TestProject) {
  const busy = `SELECT c.id FROM notification_channels c JOIN ledger_heads h USING (project_id)
    WHERE project_id = $1 AND enabled AND (position < size
      OR EXISTS (SELECT FROM deliveries WHERE channel_id = c.id AND (status = 'sending' OR due_at <= now())))`;
  await expect.poll(() => db.sql(busy, [id])).toEqual([]);
}

import { canSendMail } from "@/lib/mail/send-mail.ts";
import { newId } from "@/lib/platform/ids.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { PEOPLE_EVENTS } from "../topics.ts";

// A project that is only a minute old is read from its start: its first request may have come before this ran.
const WITHOUT_EMAIL = `
  SELECT p.id, p.is_demo, CASE WHEN p.created_at > now() - interval '1 minute' THEN 0 ELSE h.size END::float8 AS position
  FROM projects p JOIN ledger_heads h ON h.project_id = p.id
  WHERE NOT EXISTS (SELECT FROM notification_channels c WHERE c.project_id = p.id AND c.kind = 'email')`;

/** Where mail is set up, every project has an email channel without anyone asking. The demo's starts off. */
export async function provideEmailChannels(platform: Platform): Promise<void> {
  if (!canSendMail(platform)) return;
  const projects = await platform.db.sql<{ id: string; is_demo: boolean; position: number }>(WITHOUT_EMAIL);
  if (projects.length === 0) return;
  await platform.db.prisma.notificationChannel.createMany({
    data: projects.map(({ id, is_demo, position }) => ({
      id: newId("chn"),
      projectId: id,
      kind: "email",
      name: "Email to reviewers",
      enabled: !is_demo,
      events: [...PEOPLE_EVENTS],
      position,
    })),
    skipDuplicates: true,
  });
}

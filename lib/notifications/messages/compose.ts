import type { Platform } from "@/lib/platform/platform.ts";
import { statusAwaited } from "../audience.ts";
import { loadAction, loadActions } from "../load-actions.ts";
import type { Leased } from "../outbox/lease.ts";
import { inert } from "./inert-text.ts";
import { headlineOf, pageUrl, paragraphsOf, titleOf, type Message } from "./message.ts";

const MOST_ENTRIES = 10;

const STILL_OPEN = `
  SELECT a.id, count(*) OVER ()::int AS total
  FROM digest_items i, LATERAL (SELECT id, project_id, status, seq FROM actions WHERE id = i.action_id OFFSET 0) a
  WHERE i.delivery_id = $2 AND a.project_id = $1 AND a.status IN ('pending', 'in_doubt')
  ORDER BY a.seq LIMIT ${MOST_ENTRIES}`;

type Content = Omit<Message, "project">;

/** Made as it is sent, so that it leaves out what has been decided meanwhile. Undefined if that is all of it. */
export async function composeMessage(
  platform: Platform,
  projectId: string,
  delivery: Leased,
): Promise<Message | undefined> {
  const compose = { test, digest }[delivery.topic] ?? single;
  const content = await compose(platform, projectId, delivery);
  if (!content) return undefined;
  const { name } = await platform.db.prisma.project.findUniqueOrThrow({ where: { id: projectId } });
  return { project: inert(name, 60), ...content };
}

async function single(
  platform: Platform,
  projectId: string,
  { topic, actionId }: Leased,
): Promise<Content | undefined> {
  const action = await loadAction(platform.db, projectId, actionId ?? "");
  if (action?.status !== statusAwaited(topic)) return undefined;
  const label = action.status === "pending" ? "See all of it and decide" : "See all of it and settle it";
  return {
    headline: headlineOf(topic, action),
    paragraphs: paragraphsOf(action),
    entries: [],
    link: { label, url: pageUrl(platform, projectId, "reviews", action.id) },
  };
}

async function digest(platform: Platform, projectId: string, { id }: Leased): Promise<Content | undefined> {
  const open = await platform.db.sql<{ id: string; total: number }>(STILL_OPEN, [projectId, id]);
  const total = open[0]?.total;
  if (!total) return undefined;
  const entries: Content["entries"] = [];
  for await (const action of loadActions(
    platform.db,
    projectId,
    open.map((row) => row.id),
  )) {
    entries.push({
      text: `${action.status === "in_doubt" ? "In doubt: " : ""}${titleOf(action)} (${inert(action.agent, 60)})`,
      url: pageUrl(platform, projectId, "reviews", action.id),
    });
  }
  const oldest = total > open.length ? ` These are the oldest ${open.length}.` : "";
  return {
    headline:
      total === 1 ? "1 more request is waiting" : `${total.toLocaleString("en")} more requests are waiting`,
    paragraphs: [[`Many came at once, so they are listed together.${oldest}`]],
    entries,
    link: { label: "Open the queue", url: pageUrl(platform, projectId, "reviews") },
  };
}

function test(platform: Platform, projectId: string): Promise<Content> {
  return Promise.resolve({
    headline: "A test from Pawly",
    paragraphs: [["This channel works. Requests that need a person will arrive like this."]],
    entries: [],
    link: { label: "Open the queue", url: pageUrl(platform, projectId, "reviews") },
  });
}

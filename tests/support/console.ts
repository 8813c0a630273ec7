import { join } from "node:path";
import { afterAll, beforeAll, beforeEach } from "vitest";
import type { Role } from "@/lib/access/permissions.ts";
import { issueToken } from "@/lib/access/user-tokens.ts";
import { openEmbedded } from "@/lib/db/embedded.ts";
import { migrate } from "@/lib/db/migrate.ts";
import { migrationsIn } from "@/lib/db/migration-files.ts";
import { openServer } from "@/lib/db/server.ts";
import { readConfig } from "@/lib/platform/config.ts";
import { newId, sha256 } from "@/lib/platform/ids.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { startConsole, type RunningConsole } from "@/server/console.ts";
import { addProject, projectClient, setUpConsole, type TestProject } from "./api.ts";
import { roundRobin } from "./round-robin.ts";
import { freshSettings, onPostgres, ROOT } from "./storage.ts";

export function startTestConsole(settings: Record<string, string>) {
  return startConsole({ config: readConfig(settings), root: ROOT });
}

/** The database of these settings, as the migrations before this number leave it. */
export async function olderDatabase(
  { DATABASE_URL, PAWLY_DATA_DIR }: Record<string, string>,
  before: string,
) {
  const db = await (DATABASE_URL ? openServer(DATABASE_URL) : openEmbedded(PAWLY_DATA_DIR));
  const folder = join(ROOT, "prisma", "migrations");
  await migrate(
    db,
    folder,
    migrationsIn(folder).filter((name) => name < before),
  );
  return db;
}

/**
 * A real console in this process for the whole file, and a new project in it for each test. On PostgreSQL there
 * are two, started together and taking turns at the requests, unless the tests need theirs `alone`.
 */
export function useConsole(moreSettings = () => ({}), { alone = false } = {}) {
  const world = {} as { platform: Platform; project: TestProject; settings: Record<string, string> };
  let first: TestProject;
  let consoles: RunningConsole[] = [];
  let balancer: Awaited<ReturnType<typeof roundRobin>> | undefined;
  beforeAll(async () => {
    balancer = onPostgres && !alone ? await roundRobin() : undefined;
    world.settings = { ...(await freshSettings()), PAWLY_URL: balancer?.url ?? "", ...moreSettings() };
    consoles = await Promise.all(
      Array.from({ length: balancer ? 2 : 1 }, () => startTestConsole(world.settings)),
    );
    balancer?.targets.push(...consoles.map(({ platform }) => platform.localUrl));
    world.platform = consoles[0].platform;
    first = await setUpConsole(balancer?.url ?? world.platform.localUrl);
  });
  beforeEach(async () => {
    world.project = await addProject(first);
  });
  afterAll(async () => {
    await Promise.all(consoles.map(({ stop }) => stop()));
    balancer?.close();
  });
  return world;
}

/** The same project as seen by a new member with this role. */
export async function addMember(
  { db }: Platform,
  project: TestProject,
  role: Role,
  email = `${newId("usr")}@example.com`,
) {
  const { organisationId } = await db.prisma.project.findUniqueOrThrow({ where: { id: project.id } });
  const user = await db.prisma.user.create({
    data: { id: newId("usr"), email, membership: { create: { organisationId, role } } },
  });
  const { user_token } = await issueToken(db, user.id, "Tests");
  return projectClient(project.url, user_token, project.id, project.apiKey);
}

/** Every row of every table, as text. */
export async function dumpDatabase({ db }: Platform) {
  const tables = await db.sql<{ name: string }>(
    "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = current_schema()",
  );
  let text = "";
  for (const { name } of tables) {
    text += (await db.sql<{ row: string }>(`SELECT t::text AS row FROM ${name} t`))
      .map(({ row }) => row)
      .join("\n");
  }
  return text;
}

/** A reviewer group of these members. */
export async function addGroup({ db }: Platform, name: string, members: TestProject[]) {
  const memberships = await db.prisma.membership.findMany({
    where: { user: { tokens: { some: { hash: { in: members.map(({ token }) => sha256(token)) } } } } },
  });
  const create = memberships.map(({ userId }) => ({ userId }));
  const { organisationId } = memberships[0];
  await db.prisma.reviewerGroup.create({
    data: { id: newId("grp"), organisationId, name, nameKey: nameKey(name), members: { create } },
  });
}

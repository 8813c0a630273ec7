import { randomUUID } from "node:crypto";
import pg from "pg";
import { onTestFinished } from "vitest";
import { startTestConsole } from "./console.ts";
import { serverSettings } from "./storage.ts";

/** Another application's connection, for the length of the test. */
export async function connect(url: string) {
  const client = new pg.Client(url);
  client.on("error", () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return Object.assign(client, {
    rows: async (text: string, values?: unknown[]) => (await client.query(text, values)).rows,
  });
}

/** A new role with no rights of its own, and the database's address for it. */
export async function addRole(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const name = `role_${randomUUID().slice(0, 8)}`;
  await (await connect(databaseUrl)).query(`CREATE ROLE ${name} LOGIN PASSWORD '${name}'`);
  url.username = url.password = name;
  return { name, url: url.href };
}

/** A console on this database, for the length of the test. */
export async function startOn(databaseUrl: string, settings = {}) {
  const running = await startTestConsole({ ...serverSettings(databaseUrl), ...settings });
  onTestFinished(running.stop);
  return running;
}

import { randomUUID } from "node:crypto";
import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";

export const ROOT = join(import.meta.dirname, "..", "..");
export const SETUP_TOKEN = "test-setup-token";
export const SECRET = "a secret that is only for tests";
export const onPostgres = Boolean(process.env.TEST_DATABASE_URL);

export function scratchFolder() {
  return mkdtempSync(join(process.env.PAWLY_TEST_SCRATCH!, "t-"));
}

function baseSettings() {
  return { PORT: "0", PAWLY_SETUP_TOKEN: SETUP_TOKEN, PAWLY_DATA_DIR: scratchFolder() };
}

export function serverSettings(databaseUrl: string) {
  return { ...baseSettings(), DATABASE_URL: databaseUrl, PAWLY_SECRET: SECRET };
}

/** The address of a new, empty database on TEST_DATABASE_URL's server. */
export async function freshDatabase() {
  const url = new URL(process.env.TEST_DATABASE_URL!);
  const client = new pg.Client(url.href);
  await client.connect();
  const name = `pawly_test_${randomUUID().replaceAll("-", "")}`;
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  url.pathname = name;
  return url.href;
}

/** The settings of a console with an empty database of its own: embedded, or on TEST_DATABASE_URL's server. */
export async function freshSettings(postgres = onPostgres): Promise<Record<string, string>> {
  if (postgres) return serverSettings(await freshDatabase());
  const settings = baseSettings();
  cpSync(join(process.env.PAWLY_TEST_SCRATCH!, "template"), settings.PAWLY_DATA_DIR, { recursive: true });
  return settings;
}

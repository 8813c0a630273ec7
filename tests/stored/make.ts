// npx tsx tests/stored/make.ts
// Adds a fixture of today's stored format: a backup, and beside it what its users knew and what its API answered.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { backUp } from "@/lib/backup/back-up.ts";
import { migrationsIn } from "@/lib/db/migration-files.ts";
import { readConfig } from "@/lib/platform/config.ts";
import { ACTION_STATUSES } from "@/sdk/src/core/action/action.ts";
import { startConsole } from "@/server/console.ts";
import { setUpConsole } from "../support/api.ts";
import { startReceiver } from "../support/receiver.ts";
import { ROOT, SECRET, SETUP_TOKEN } from "../support/storage.ts";
import { addActions, addIdentity, addPeople, addSettings } from "./fill.ts";

/** A restore, the passing of time or a longer ledger changes these. */
const UNSTEADY = ["proof", "last_used_at", "last_active_at", "use"];
const OPEN = ["pending", "approved", "running"];

const name = join(import.meta.dirname, migrationsIn(join(ROOT, "prisma/migrations")).at(-1)!.split("_")[0]);
if (existsSync(`${name}.backup`))
  throw new Error(`${name}.backup exists, and a fixture is never made again.`);

const scratch = mkdtempSync(join(tmpdir(), "pawly-fixture-"));
const receiver = await startReceiver();
const config = readConfig({
  PORT: "0",
  PAWLY_DATA_DIR: scratch,
  PAWLY_SECRET: SECRET,
  PAWLY_SETUP_TOKEN: SETUP_TOKEN,
  PAWLY_ALLOWED_HOSTS: `127.0.0.1:${receiver.port}`,
});
const { platform, stop } = await startConsole({ config, root: ROOT });
const project = await setUpConsole(platform.localUrl);
const { api, path, id, token, apiKey } = project;
const people = await addPeople(project);
const identity = await addIdentity(platform, project);
const settings = await addSettings(project, receiver.url);
const actions = await addActions(project, join(scratch, "spool"), settings);
// For the deadlines to pass, and the jobs to catch up.
await sleep(8_000);
for (const status of ACTION_STATUSES) {
  const found = await project.status(actions.ids[status]);
  if (found !== status) throw new Error(`The action that should be ${status} is ${found}.`);
}

const receipts = await project.search();
const paths = [
  ...["people", "groups", "tokens"].map((list) => `/v1/${list}`),
  ...["keys", "searches", "retention", "waiting-agents", `skills/${settings.skill.id}`].map(
    (part) => `${path}/${part}`,
  ),
  ...["", "/versions/1", "/versions/2"].map((part) => `${path}/pawprints/${actions.agent}${part}`),
  ...receipts
    .filter(({ status }) => !OPEN.includes(status))
    .map(({ action_id }) => `${path}/receipts/${action_id}`),
];
const answers = {};
for (const each of paths) answers[each] = await api.ok("GET", each);
const { checkpoint } = await api.ok("GET", `${path}/ledger/checkpoint`);
const { public_key } = await api.ok("GET", `${path}/ledger`);
await stop();
receiver.stop();

await backUp({ config, root: ROOT, path: `${name}.backup`, onProgress() {} });
const known = {
  secret: SECRET,
  project: { id, token, apiKey },
  people,
  identity,
  ...settings,
  ...actions,
  receipts: receipts.map(({ action_id }) => action_id),
  ledger: { checkpoint, public_key },
  answers,
};
const steady = (key, value) => (UNSTEADY.includes(key) ? undefined : value);
writeFileSync(`${name}.json`, `${JSON.stringify(known, steady, 1)}\n`);
rmSync(scratch, { recursive: true });

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { SDK_PATH, SDK_TARBALL, VERSION } from "@/lib/platform/release.ts";
import { apiClient, OWNER, projectClient } from "../support/api.ts";
import { ROOT } from "../support/storage.ts";
import { mainJob, pageAt, PROJECT_KINDS, setUp } from "./main-job.ts";
import { CONSOLE, packConsole, projectWith, run, startInstalled } from "./user.ts";

let folder, shipped, running, project;
const filesOfPackage = () =>
  readdirSync(join(folder, "node_modules/pawly-console"), { recursive: true }).sort();
const command = (parameters, env = {}) => run(folder, [...CONSOLE, ...parameters], env);

beforeAll(async () => {
  folder = await projectWith(await packConsole());
  shipped = filesOfPackage();
  running = await startInstalled(folder);
  expect(await pageAt(running.link)).toContain("Password");
  project = await setUp(running.link);
});

test("the package holds only what runs, and installs no build tool", async () => {
  expect(shipped.filter((path) => !/[/\\]/.test(path))).toEqual([
    ".next",
    "LICENSE",
    "README.md",
    "dist",
    "next.config.mjs",
    "package.json",
    "prisma",
  ]);
  expect(shipped.filter((path) => /\.map$|\.test\.|stamp|^dist.tests|^\.next.cache/.test(path))).toEqual([]);
  for (const name of ["esbuild", "prisma", "typescript", "pawly"])
    expect(existsSync(join(folder, "node_modules", name)), name).toBe(false);
  expect(await command(["--version"])).toBe(`${VERSION}\n`);
  expect(await command(["--help"])).toContain("restore FILE");
});

describe.each(["its tarball", "the running console"])("the SDK from %s", (source) => {
  test.each(PROJECT_KINDS)("does the main job in a project of %s", async (kind) => {
    await mainJob(
      project,
      source === "its tarball" ? join(ROOT, "dist", SDK_TARBALL) : running.url + SDK_PATH,
      kind,
    );
  });
});

test("the demo runs", async () => {
  const { project_id } = await project.api.ok("POST", "/v1/demo");
  expect(await projectClient(running.url, project.token, project_id, "").reviews()).not.toEqual([]);
});

test("its data is in the user's folder, and is backed up and restored", async () => {
  const id = await mainJob(project, running.url + SDK_PATH);
  await command(["backup", "shop.backup"]);
  await running.stop();
  expect(running.output()).not.toMatch(/warn|error|⚠/i);
  expect(filesOfPackage()).toEqual(shipped);
  expect(readFileSync(join(folder, ".pawly/.gitignore"), "utf8")).toBe("*\n");

  const env = {
    PAWLY_SECRET: readFileSync(join(folder, ".pawly/secret"), "utf8"),
    PAWLY_DATA_DIR: "restored",
  };
  await command(["restore", "shop.backup"], env);
  running = await startInstalled(folder, env);
  expect(await projectClient(running.url, project.token, project.id, "").status(id)).toBe("completed");
});

test("the command that the page names resets a password", async () => {
  expect(await pageAt(`${running.url}/forgot-password`)).toContain(
    `${CONSOLE.join(" ")} reset-password EMAIL`,
  );
  const printed = await command(["reset-password", OWNER.email]);
  const body = { token: /token=(\S+)/.exec(printed)![1], password: "another long password" };
  expect((await apiClient(running.url).send("POST", "/v1/reset-password", body)).status).toBe(200);
});

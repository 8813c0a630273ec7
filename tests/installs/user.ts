// Someone in an empty folder, who has Node, npm and git, and knows nothing of this checkout.
import { execFile, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, vi } from "vitest";
import { ROOT } from "../support/storage.ts";

/** What `npm run`, a git hook or the contributor's own console would leak in. The registry's settings stay. */
const LEAKS =
  /^(npm_(?!config_(registry|cache|cafile|userconfig|.*proxy)$)|INIT_CWD$|NODE_(ENV|PATH)$|PAWLY_|DATABASE_URL$|GIT_)/;
const ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !LEAKS.test(name))),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((folder) => !folder.includes(join("node_modules", ".bin")))
    .join(delimiter),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
};

const tidy: (() => unknown)[] = [];
afterAll(async () => {
  for (const step of tidy.splice(0).reverse()) await step();
});

export function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), "pawly-install-"));
  tidy.push(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** What it printed. A failure throws, with all its output. */
export async function run(cwd: string, [program, ...parameters]: string[], env = {}) {
  const running = promisify(execFile)(program, parameters, { cwd, env: { ...ENV, ...env } });
  tidy.push(() => running.child.kill());
  const { stdout } = await running.catch((error) => Promise.reject(new Error(error.message + error.stdout)));
  return stdout;
}

/** For work with no deadline. In `.ci/run` it takes only the time that the other tests leave idle. */
export function runSlow(cwd: string, command: string[]) {
  return run(cwd, process.env.BESIDE_OTHER_TESTS ? ["nice", "-n", "19", ...command] : command);
}

/** A new project with this one package in it. */
export async function projectWith(source: string, manifest = {}) {
  const folder = emptyFolder();
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  await runSlow(folder, ["npm", "install", source]);
  return folder;
}

export async function packConsole() {
  const folder = emptyFolder();
  const printed = await runSlow(ROOT, ["npm", "pack", "--pack-destination", folder]);
  return join(folder, printed.trim().split("\n").at(-1)!);
}

export const CONSOLE = ["npx", "--no-install", "pawly-console"];

export async function startInstalled(cwd: string, env = {}) {
  const npx = spawn(CONSOLE[0], CONSOLE.slice(1), { cwd, env: { ...ENV, PORT: "0", ...env } });
  let output = "";
  for (const stream of [npx.stdout, npx.stderr]) stream.on("data", (data) => (output += data));
  // The output closes only when the console has ended too.
  let closed = false;
  npx.on("close", () => (closed = true));
  const stop = async () => {
    npx.kill();
    await vi.waitUntil(() => closed, 60_000);
  };
  tidy.push(stop);
  await vi.waitUntil(() => closed || /http:\S+\n/.test(output), 60_000);
  if (closed) throw new Error(output);
  const link = new URL(/http:\S+/.exec(output)![0]);
  return { link, url: link.origin, output: () => output, stop };
}

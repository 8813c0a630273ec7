import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { orNothing } from "@/sdk/src/core/or-nothing.ts";
import { freePorts } from "../support/free-ports.ts";

const INSTALLED = "/usr/lib/postgresql";

/** Where Debian and Ubuntu keep the newest PostgreSQL's programs, if they are there. */
export const postgresPrograms = (existsSync(INSTALLED) ? readdirSync(INSTALLED) : [])
  .sort((a, b) => Number(b) - Number(a))
  .map((version) => join(INSTALLED, version, "bin"))
  .find((folder) => existsSync(join(folder, "initdb")));

/** PostgreSQL refuses to run as root. */
export function asDatabaseUser(...command: string[]): [string, string[], { cwd: string }] {
  const [program, ...parameters] =
    process.getuid?.() === 0 ? ["runuser", "-u", "postgres", "--", ...command] : command;
  return [program, parameters, { cwd: "/" }];
}

/** A PostgreSQL server in a temporary folder, for a test to kill. It ends with the test. */
export async function ownPostgres() {
  const run = (...command: string[]) => String(execFileSync(...asDatabaseUser(...command))).trim();
  const program = (name: string) => join(postgresPrograms!, name);
  const folder = run("mktemp", "-d", "/tmp/pawly-postgres.XXXXXX");
  run(program("initdb"), "-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N");
  const [port] = await freePorts(1);
  let log = "";
  let running: { pid: number; exited: Promise<unknown> } | undefined;

  const start = async () => {
    // It refuses to start while a process of the killed server is still on its way out.
    for (let tries = 0; !running; await sleep(100)) {
      if (++tries > 100) throw new Error(`PostgreSQL did not start:\n${log.slice(-2_000)}`);
      const command = [program("postgres"), "-D", folder, "-p", `${port}`, "-h", "127.0.0.1", "-k", folder];
      const child = spawn(...asDatabaseUser(...command));
      const exited = once(child, "exit").then(() => (running = undefined));
      const from = log.length;
      const ready = new Promise((resolve) =>
        child.stderr.on("data", (data) => {
          log += data;
          if (log.includes("ready to accept connections", from)) resolve(true);
        }),
      );
      if (await Promise.race([ready, exited]))
        running = { pid: parseInt(readFileSync(join(folder, "postmaster.pid"), "utf8")), exited };
    }
  };
  /** The server's first process, and those that it started. */
  const pids = () => {
    if (!running) return [];
    const { pid } = running;
    // A full disk can have ended it just now.
    const children = orNothing(() => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
    return [pid, ...(children?.match(/\d+/g) ?? []).map(Number)];
  };
  const signal = async (name: NodeJS.Signals, targets: number[]) => {
    for (const pid of targets) {
      try {
        process.kill(pid, name);
      } catch {
        // It ended by itself meanwhile.
      }
    }
    await running?.exited;
  };
  onTestFinished(async () => {
    await signal("SIGQUIT", pids().slice(0, 1));
    rmSync(folder, { recursive: true, force: true });
  });
  await start();
  return {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    pids,
    start,
    kill: () => signal("SIGKILL", pids()),
    log: () => log,
  };
}

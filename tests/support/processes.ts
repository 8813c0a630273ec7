import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { ROOT, scratchFolder } from "./storage.ts";

/** A Node process that ends with the test at the latest. */
export function startProcess(parameters: string[], env: object, cwd = ROOT) {
  const child = spawn(process.execPath, parameters, {
    cwd,
    env: { ...process.env, DATABASE_URL: "", ...env },
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const exited = once(child, "close").then(([code]) => code);
  const kill = async (signal: NodeJS.Signals = "SIGKILL") => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => void (await kill()));
  const nextLine = async (): Promise<string> => {
    const { value } = await lines.next();
    if (value === undefined) throw new Error(`The process ended with ${await exited}:\n${output}`);
    return value;
  };
  // A process that was killed takes no more input.
  child.stdin.on("error", () => {});
  const send = (line: string) => child.stdin.write(`${line}\n`);
  return { pid: child.pid!, lines, nextLine, send, kill, exited, output: () => output };
}

/** `restart` kills it with SIGKILL, if it is alive, and starts it again on the same port and data. */
export async function consoleProcess(
  settings: Record<string, string>,
  script = "dist/tests/console-process.js",
) {
  let ended = false;
  const start = (env: object) => {
    const started = startProcess([script], env);
    ended = false;
    void started.exited.then(() => (ended = true));
    return started;
  };
  let running = start(settings);
  const url = await running.nextLine();
  return {
    url,
    pid: () => running.pid,
    output: () => running.output(),
    hasEnded: () => ended,
    kill: () => running.kill(),
    restart: async () => {
      await running.kill();
      running = start({ ...settings, PORT: new URL(url).port });
      await running.nextLine();
    },
  };
}

/** Starts agent processes that share one spool and one log of side effects. */
export function agentProcesses({ url, apiKey }: { url: string; apiKey: string }) {
  const spoolDir = scratchFolder();
  const log = join(scratchFolder(), "effects");
  const env = { PAWLY_API_URL: url, PAWLY_API_KEY: apiKey, PAWLY_SPOOL_DIR: spoolDir, EFFECTS: log };
  return {
    spoolDir,
    effects: () =>
      existsSync(log)
        ? readFileSync(log, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [],
    start: (plan: object) => {
      const agent = startProcess(["dist/tests/agent-process.js", JSON.stringify(plan)], env);
      return { ...agent, nextResult: async () => JSON.parse(await agent.nextLine()) };
    },
  };
}

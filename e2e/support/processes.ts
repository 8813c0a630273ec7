import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";

export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), "pawly-e2e-"));
  return { path, remove: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }) };
}

export function startProcess(program: string, parameters: string[], options: SpawnOptions) {
  const child = spawn(program, parameters, { ...options, env: { ...process.env, ...options.env } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream?.on("data", (data) => (output += data));
  // A fixture or hook that times out never reaches its own clean-up.
  const endWithWorker = () => child.kill("SIGKILL");
  process.once("exit", endWithWorker);
  const exited = once(child, "close").then(([code]) => {
    process.off("exit", endWithWorker);
    return code;
  });
  return {
    exited,
    output: () => output,
    kill: (signal: NodeJS.Signals = "SIGKILL") => {
      child.kill(signal);
      return exited;
    },
    /** The first match in what it has printed, once there is one. */
    printed: async (pattern: RegExp) => {
      await expect.poll(() => output, { timeout: 40_000, intervals: [50] }).toMatch(pattern);
      return pattern.exec(output)![0];
    },
  };
}

import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { startProcess } from "./processes.ts";
import { ROOT, scratchFolder } from "./storage.ts";

/** An empty folder with the built SDK in it, and a shell's variables set for this project. */
export function userFolder({ url, apiKey }: { url: string; apiKey: string }) {
  const path = scratchFolder();
  mkdirSync(join(path, "node_modules"));
  symlinkSync(join(ROOT, "sdk"), join(path, "node_modules/pawly"), "junction");
  const env = { PAWLY_API_URL: url, PAWLY_API_KEY: apiKey, PAWLY_SPOOL_DIR: scratchFolder(), MODEL_URL: "" };

  /** Starts `node …` or `npx --no-install pawly …`, as the manual writes them. */
  const start = (command: string, more = {}) => {
    const [program, ...parameters] = command
      .replace(/^npx --no-install pawly/, "node node_modules/pawly/dist/bin.cjs")
      .split(" ");
    if (program !== "node") throw new Error(`Not a command for Node: ${command}`);
    return startProcess(parameters, { ...env, FORCE_COLOR: undefined, ...more }, path);
  };
  const run = async (command: string, more = {}) => {
    const started = start(command, more);
    return { code: await started.exited, output: started.output() };
  };
  return { path, env, start, run };
}

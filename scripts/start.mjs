// package.json runs this with `exec`, or npm's signals would stop only the shell in between. The second half
// of that command is for Windows, which has no `exec`.
import { buildAll } from "./steps.mjs";

await buildAll();
process.env.NODE_ENV = "production";

// npm can't pass on a SIGKILL, and a console that outlived it would keep the port and the data folder.
if (process.env.npm_lifecycle_event === "start") {
  const npm = process.ppid;
  setInterval(() => process.ppid === npm || process.kill(process.pid, "SIGTERM"), 200).unref();
}

// In this same process, so that a signal sent to it reaches the console.
await import("../dist/server.js");

// package.json runs this with `exec`, or npm's signals would stop only the shell in between. The second half
// of that command is for Windows, which has no `exec`.
import { buildAll } from "./steps.mjs";

await buildAll();
process.env.NODE_ENV = "production";

// In this same process, so that a signal sent to it reaches the console.
await import("../dist/server.js");

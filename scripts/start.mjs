import { buildAll } from "./steps.mjs";

await buildAll();
process.env.NODE_ENV = "production";
// In this same process, so that a signal sent to it reaches the console.
await import("../dist/server.js");

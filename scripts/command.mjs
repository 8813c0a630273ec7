// Runs a subcommand of the server.
import { existsSync } from "node:fs";
import { buildServer, install } from "./steps.mjs";

const server = new URL("../dist/server.js", import.meta.url);
// A build could replace files under the running console. A restore has none, and may be a clone's first command.
if (process.argv[2] === "restore" || !existsSync(server)) {
  await install();
  await buildServer();
}
await import(server.href);

import { buildSdk, install, runTool } from "./steps.mjs";

await install({ tools: true });
await buildSdk();
// Next reloads the pages by itself; tsx restarts the server when one of its own files changes.
runTool("tsx/dist/cli.mjs", ["watch", "--clear-screen=false", "--exclude", ".next/**", "server/main.ts"], {
  env: { NODE_ENV: "development" },
});

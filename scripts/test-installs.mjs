import { buildAll, runTool } from "./steps.mjs";

await buildAll({ tools: true });
runTool("vitest/vitest.mjs", [
  "run",
  "--config",
  "tests/installs/vitest.config.ts",
  ...process.argv.slice(2),
]);

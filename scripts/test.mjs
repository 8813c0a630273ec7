import { buildAll, runTool } from "./steps.mjs";

await buildAll({ tools: true });
runTool("vitest/vitest.mjs", ["run"]);
runTool("@playwright/test/cli.js", ["test"]);

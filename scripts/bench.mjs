import { buildAll, installPeers, run } from "./steps.mjs";

await buildAll({ tools: true });
await installPeers();
run(process.execPath, ["--expose-gc", "bench/run.mjs", ...process.argv.slice(2)]);

import { buildAll, installPeers, run } from "./steps.mjs";

await buildAll({ tools: true });
await installPeers();
// Node 20 can crash when it deoptimises a function into which it has inlined a call of a peer's WebAssembly.
run(process.execPath, [
  "--expose-gc",
  "--no-turbo-inline-js-wasm-calls",
  "bench/run.mjs",
  ...process.argv.slice(2),
]);

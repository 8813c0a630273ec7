// Runs the refunds that are approved after their agent has gone, and tells the customers.
//   node worker.mjs [--once]
import { finishRefund, pawly } from "./desk.mjs";

const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());

await pawly.work({ signal: stop.signal, once: process.argv.includes("--once"), onSettled: finishRefund });
await pawly.close();

import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";

const TIME_LIMIT_S = 60;
const MEMORY_LIMIT_MB = 1_024;

// Its result is JSON text, so an alias that holds itself is found there too.
const READER = `
  const { parentPort, workerData: { library, text } } = require("node:worker_threads");
  const options = { merge: true, logLevel: "error", uniqueKeys: false, maxAliasCount: 1000 };
  parentPort.postMessage(JSON.stringify(require(library).parse(text, options) ?? null));`;

/** On a thread of its own, since each megabyte takes about a second. */
export async function yamlAsJson(text: string): Promise<string> {
  const worker = new Worker(READER, {
    eval: true,
    execArgv: [],
    workerData: { library: createRequire(import.meta.url).resolve("yaml"), text },
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB },
  });
  const signal = AbortSignal.timeout(TIME_LIMIT_S * 1_000);
  try {
    return (await once(worker, "message", { signal }))[0] as string;
  } catch (error) {
    throw signal.aborted ? new Error(`It took over ${TIME_LIMIT_S} seconds. Convert it to JSON`) : error;
  } finally {
    await worker.terminate();
  }
}

// Sealing, export and verification of a long ledger. BENCH_EVENTS sets its length, roughly.
import { createWriteStream, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { onEachDatabase } from "../console.mjs";
import { printTable, runNode, scratchFolder, seconds } from "../measure.mjs";

const EVENTS = Number(process.env.BENCH_EVENTS ?? 1_000_000);
const EVENTS_TO_AN_ACTION = 2.1;

// The least that any checker must do.
const READ_AND_HASH = `
  import { hash } from "node:crypto";
  import { open } from "node:fs/promises";
  for await (const line of (await open(process.argv[1])).readLines()) hash("sha256", JSON.parse(line).content ?? "");`;

export default async function proof() {
  const rows = await onEachDatabase(async ({ api, request, project, fillHistory }) => {
    await fillHistory("--actions", Math.ceil(EVENTS / EVENTS_TO_AN_ACTION), "--unsearchable");
    const sealing = await seconds(() => api("GET", `${project}/ledger/checkpoint`));
    const file = join(scratchFolder(), "ledger.jsonl");
    const exporting = await seconds(async () =>
      pipeline((await request("GET", `${project}/ledger/export`)).body, createWriteStream(file)),
    );
    const { size } = await api("GET", `${project}/ledger`);
    const verifying = await runNode(["sdk/dist/cli.js", "verify", file]);
    return [
      {
        events: size,
        "file, MB": statSync(file).size / 2 ** 20,
        "seal, s": sealing,
        "export, s": exporting,
        "verify, CPU s": verifying.cpuSeconds,
        "read and hash, CPU s": (await runNode(["--input-type=module", "-e", READ_AND_HASH, file]))
          .cpuSeconds,
        "verify, peak MB": verifying.peakMb,
      },
    ];
  });
  printTable("A ledger sealed from its start, exported and verified", rows);
}

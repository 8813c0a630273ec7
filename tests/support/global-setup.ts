import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openEmbedded } from "@/lib/db/embedded.ts";
import { bundle } from "./bundle.ts";

/** One scratch folder for the whole run, with an initialised database that each test copies. */
export default async function setup() {
  const scratch = (process.env.PAWLY_TEST_SCRATCH = mkdtempSync(join(tmpdir(), "pawly-test-")));
  process.env.PAWLY_SPOOL_DIR = join(scratch, "spool");
  mkdirSync(join(scratch, "template"));
  await (await openEmbedded(join(scratch, "template"))).close();
  await bundle({
    "console-process": "tests/support/console-process.ts",
    "agent-process": "tests/support/agent-process.ts",
    "fault-agent": "tests/faults/fault-agent.ts",
  });
  return () => rmSync(scratch, { recursive: true, force: true });
}

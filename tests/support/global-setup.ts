import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { openEmbedded } from "@/lib/db/embedded.ts";
import { WITH_REQUIRE } from "@/scripts/steps.mjs";

/** One scratch folder for the whole run, with an initialised database that each test copies. */
export default async function setup() {
  const scratch = (process.env.PAWLY_TEST_SCRATCH = mkdtempSync(join(tmpdir(), "pawly-test-")));
  process.env.PAWLY_SPOOL_DIR = join(scratch, "spool");
  mkdirSync(join(scratch, "template"));
  await (await openEmbedded(join(scratch, "template"))).close();
  // Processes that tests kill start from bundles, which load several times faster than TypeScript does.
  await build({
    entryPoints: ["tests/support/console-process.ts", "tests/support/agent-process.ts"],
    outdir: "dist/tests",
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    banner: WITH_REQUIRE,
  });
  return () => rmSync(scratch, { recursive: true, force: true });
}

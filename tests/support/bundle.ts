import { build, type Plugin } from "esbuild";
import { WITH_REQUIRE } from "@/scripts/steps.mjs";
import { onPostgres } from "./storage.ts";

/** One for each database, since CI tests both at once. */
export const BUNDLES = `dist/tests/${onPostgres ? "postgres" : "embedded"}`;

/** Processes that tests kill start from bundles, which load several times faster than TypeScript does. */
export function bundle(entryPoints: Record<string, string>, plugins: Plugin[] = []) {
  return build({
    entryPoints,
    plugins,
    outdir: BUNDLES,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    banner: WITH_REQUIRE,
  });
}

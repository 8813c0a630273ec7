import { build, type Plugin } from "esbuild";
import { WITH_REQUIRE } from "@/scripts/steps.mjs";

/** Processes that tests kill start from bundles in dist/tests, which load several times faster than TypeScript does. */
export function bundle(entryPoints: Record<string, string>, plugins: Plugin[] = []) {
  return build({
    entryPoints,
    plugins,
    outdir: "dist/tests",
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    banner: WITH_REQUIRE,
  });
}

// Node takes several times longer to load these libraries as hundreds of files, so the SDK carries them inside.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { manifestIn, writeLicences } from "./licences.mjs";

const ON_DEMAND = "sdk/src/core/on-demand";

const RARELY_NEEDED = ["libraries", "ajv"];
const ALL_ON_DEMAND = [...RARELY_NEEDED, "shell-parser", "unbash"];

/** These stay files of their own, or they would be read before they are needed. */
const keepApart = (names) => ({
  name: "on-demand",
  setup(build) {
    build.onResolve({ filter: new RegExp(`/(${names.join("|")})\\.cjs$`) }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path: `./${basename(path)}`, external: true },
    );
  },
});

const keepCommandsApart = {
  name: "commands",
  setup(build) {
    build.onResolve({ filter: /^\.\/main\.ts$/ }, () => ({ path: "./cli.js", external: true }));
  },
};

/** The hook is read as one byte to a character, which is quicker. esbuild leaves other characters in patterns. */
function escapeToAscii(file) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escape));
}

/** What the SDK lists as a dependency or a peer stays outside. Its `devDependencies` go in, with their licences. */
export async function bundleSdk(root, bundle, entryPoints) {
  const { dependencies, peerDependencies } = manifestIn(join(root, "sdk"));
  const common = {
    outdir: "sdk/dist",
    external: ["node:*", ...Object.keys({ ...dependencies, ...peerDependencies })],
    // Picks each library's ES modules, of which only the used parts are kept.
    platform: "neutral",
    mainFields: ["module", "main"],
    plugins: [keepApart(ALL_ON_DEMAND)],
    // Less to read at each start. Names stay and lines stay short, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    metafile: true,
  };
  const builds = [
    await bundle({ ...common, entryPoints, splitting: true }),
    // By itself, or what its commands share would cut the library into dozens of files.
    await bundle({ ...common, entryPoints: { cli: "sdk/src/cli/main.ts" }, splitting: true }),
    await bundle({
      ...common,
      entryPoints: ALL_ON_DEMAND.map((name) => `${ON_DEMAND}/${name}.cjs`),
      format: "cjs",
      outExtension: { ".js": ".cjs" },
    }),
    // The command's start, and the hook as one script for V8's code cache.
    await bundle({
      ...common,
      entryPoints: { bin: "sdk/src/cli/bin.ts", hook: "sdk/src/cli/hook/answer.ts" },
      plugins: [keepApart(RARELY_NEEDED), keepCommandsApart],
      format: "cjs",
      outExtension: { ".js": ".cjs" },
      minifyIdentifiers: true,
    }),
  ];
  escapeToAscii(join(root, "sdk/dist/hook.cjs"));
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const folders = [...packages].map((folder) => join(root, folder));
  writeLicences(join(root, "sdk/dist"), folders);
}

// What `npm start`, `npm test` and the rest do first. It imports only Node's own modules, since on a fresh
// clone nothing else is there yet.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundleSdk } from "./bundle-sdk.mjs";
import { manifestIn } from "./licences.mjs";

export const root = join(dirname(fileURLToPath(import.meta.url)), "..");

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19))
  fail(`Pawly needs Node.js 20.19 or later, and this is ${process.version}.`);

Object.assign(process.env, {
  NEXT_TELEMETRY_DISABLED: "1",
  CHECKPOINT_DISABLE: "1",
  PRISMA_HIDE_UPDATE_MESSAGE: "1",
});

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program from the project's root, and ends this one if it fails. With `quiet`, only a failure prints. */
export function run(program, parameters, { quiet = false, env = {} } = {}) {
  const { status, error, stdout, stderr } = spawnSync(program, parameters, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: quiet ? "pipe" : "inherit",
    encoding: "utf8",
    maxBuffer: 64 * 1024 * 1024,
  });
  if (status !== 0)
    fail(`${stdout ?? ""}${stderr ?? ""}${error?.message ?? ""}\nFailed: ${parameters.join(" ")}`);
}

/** Runs a script of an installed package, with no shell between, so that it works alike on Windows. */
export function runTool(script, parameters, options) {
  run(process.execPath, [join(root, "node_modules", script), ...parameters], options);
}

function runNpm(parameters) {
  const cli = process.env.npm_execpath;
  if (cli?.endsWith("npm-cli.js")) run(process.execPath, [cli, ...parameters], { quiet: true });
  else run("npm", parameters, { quiet: true });
}

function fingerprint(inputs) {
  const hash = createHash("sha256");
  for (const input of inputs) {
    const inside = statSync(join(root, input)).isDirectory()
      ? readdirSync(join(root, input), { recursive: true }).sort()
      : [""];
    for (const path of inside.map((name) => join(input, name))) {
      if (statSync(join(root, path)).isFile()) hash.update(path).update(readFileSync(join(root, path)));
    }
  }
  return hash.digest("hex");
}

/** Does the work unless its inputs are as they were when it last finished. The stamp lives among its outputs. */
async function step({ label, inputs, stamp, work }) {
  const path = join(root, stamp);
  const now = fingerprint(inputs);
  if (existsSync(path) && readFileSync(path, "utf8") === now) return;
  rmSync(path, { force: true });
  process.stdout.write(`${label}… `);
  const began = Date.now();
  await work();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, now);
  console.log(`done in ${Math.ceil((Date.now() - began) / 1000)} s`);
}

async function bundle(options) {
  const { build, stop } = await import("esbuild");
  const common = { bundle: true, platform: "node", format: "esm", target: "node20.19" };
  return build({ absWorkingDir: root, logLevel: "error", ...common, ...options }).finally(stop);
}

/** For a bundle of the SDK's core, which loads some libraries on demand. */
export const WITH_REQUIRE = {
  js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);',
};

const LOCK = "package-lock.json";
const DEMO = "examples/support-agent";
const ADAPTERS = ["ai", "openai-agents", "langchain", "langgraph", "claude-agent", "loop", "worker"];

const INSTALLED = "node_modules/.pawly-stamp";

/** For when npm has just installed everything by itself. */
export function noteInstalled() {
  writeFileSync(join(root, INSTALLED), fingerprint([LOCK]));
}

/** Serving needs none of the test `tools`, which are larger than all the rest. Whoever has them keeps them. */
export async function install({ tools = existsSync(join(root, "node_modules/vitest")) } = {}) {
  if (tools && !existsSync(join(root, "node_modules/vitest"))) rmSync(join(root, INSTALLED), { force: true });
  // The last flag leaves out the frameworks, which are the SDK's optional peers.
  const only = tools ? [] : ["--include-workspace-root", "--workspace=sdk", "--legacy-peer-deps"];
  await step({
    label: "Installing packages (the first time, this takes a minute or so)",
    inputs: [LOCK],
    stamp: INSTALLED,
    // The build needs the development packages, whatever NODE_ENV says. No package needs its install script.
    work: () => runNpm(["ci", "--include=dev", "--ignore-scripts", "--no-audit", ...only]),
  });
  await step({
    label: "Generating the database client",
    inputs: [LOCK, "prisma"],
    stamp: "lib/db/generated/.pawly-stamp",
    work: () => runTool("prisma/build/index.js", ["generate"], { quiet: true }),
  });
}

export function buildSdk() {
  return step({
    label: "Building the SDK",
    inputs: [
      LOCK,
      "scripts",
      "sdk/src",
      "sdk/package.json",
      "sdk/tsconfig.json",
      "sdk/README.md",
      "sdk/pawprint.schema.json",
      DEMO,
    ],
    stamp: "dist/.sdk-stamp",
    work: async () => {
      rmSync(join(root, "sdk/dist"), { recursive: true, force: true });
      const entryPoints = {
        index: "sdk/src/index.ts",
        agentwall: "sdk/src/agentwall/index.ts",
      };
      for (const name of ADAPTERS) entryPoints[name] = `sdk/src/adapters/${name}.ts`;
      await bundleSdk(root, bundle, entryPoints);
      runTool("typescript/bin/tsc", ["-p", "sdk", "--noCheck", "--stripInternal"], { quiet: true });
      mkdirSync(join(root, "dist"), { recursive: true });
      for (const name of readdirSync(join(root, "dist")))
        if (name.endsWith(".tgz")) rmSync(join(root, "dist", name));
      // An npm that runs this passes its own flags on.
      runNpm(["pack", "--workspace=sdk", "--pack-destination=dist", "--no-dry-run", "--no-global"]);
      await buildDemo();
    },
  });
}

/** The example with the SDK inside it, since an installed console has no `pawly` to import. */
async function buildDemo() {
  const outdir = "dist/demo";
  rmSync(join(root, outdir), { recursive: true, force: true });
  const entryPoints = [`${DEMO}/agent.mjs`];
  await bundle({ entryPoints, outdir, external: ["jiti"], banner: WITH_REQUIRE });
  cpSync(join(root, DEMO, "pawprint.yaml"), join(root, outdir, "pawprint.yaml"));
}

/** Only the `dependencies` stay outside, so an installed console runs the locked version of all the rest. */
export function buildServer() {
  return step({
    label: "Building the server",
    inputs: [LOCK, "scripts/steps.mjs", "server", "lib", "sdk/src/core", "sdk/package.json"],
    stamp: "dist/.server-stamp",
    work: () => {
      rmSync(join(root, "dist/chunks"), { recursive: true, force: true });
      return bundle({
        entryPoints: { server: "server/main.ts" },
        outdir: "dist",
        chunkNames: "chunks/[name]-[hash]",
        external: Object.keys(manifestIn(root).dependencies),
        splitting: true,
        banner: WITH_REQUIRE,
      });
    },
  });
}

export function buildPages() {
  return step({
    label: "Building the pages",
    inputs: [LOCK, "app", "components", "lib", "sdk/src/core", "sdk/package.json", "next.config.mjs"],
    stamp: ".next/.pawly-stamp",
    work: () => runTool("next/dist/bin/next", ["build"], { quiet: true, env: { NODE_ENV: "production" } }),
  });
}

export function installPeers() {
  return step({
    label: "Installing the benchmark's peers",
    inputs: [`bench/peers/${LOCK}`],
    stamp: "bench/peers/node_modules/.pawly-stamp",
    // The lock has Cerbos's build for one platform only, which `npm ci` refuses.
    work: () => runNpm(["install", "--no-save", "--prefix", "bench/peers", "--ignore-scripts", "--no-audit"]),
  });
}

export async function buildAll(options) {
  await install(options);
  await buildSdk();
  await buildServer();
  await buildPages();
}

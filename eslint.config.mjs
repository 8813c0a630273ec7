import { readdirSync } from "node:fs";
import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const SOURCE = ["{app,components,lib,server,sdk/src}/**/*.{ts,tsx}"];

/** Imports point one way: app and server → components and lib → sdk/src/core. */
function mayNotImport(files, ...patterns) {
  return { files, rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] } };
}
const sdkRuntime = { regex: "sdk/src/(?!core/)|^pawly", message: "The console uses only the SDK's core." };
const upwards = (...folders) => ({
  regex: `^(@/|(\\.\\./)+)(${folders.join("|")})/`,
  message: "Imports point one way.",
});
const storage = { regex: "^@/lib/db/|prisma", message: "Call an operation in lib/<feature> instead." };

/** The folders of lib. Each may use only those before it, apart from their types. */
const FEATURES =
  `platform db ledger access outbound mail metrics http keys projects pauses grants pawprints actions
  notifications proof receipts search skills reviews erasure ingest backtest suggestions overview teams setup demo
  backup jobs`.split(/\s+/);

function featureRules(feature) {
  if (!FEATURES.includes(feature)) throw new Error(`Give lib/${feature} its place in FEATURES.`);
  const earlier = FEATURES.slice(0, FEATURES.indexOf(feature) + 1);
  return mayNotImport(
    [`lib/${feature}/**`],
    sdkRuntime,
    upwards("app", "components", "server"),
    { regex: "^(next($|/)|react)", message: "Operations know nothing of Next or React." },
    {
      regex: `^@/lib/(?!(${earlier.join("|")})/)`,
      allowTypeImports: true,
      message: "A feature uses only those before it in FEATURES, in eslint.config.mjs.",
    },
    { regex: `^(\\.\\./)+(${FEATURES.join("|")})/`, message: "Name another feature by @/lib." },
  );
}

export default defineConfig(
  globalIgnores([
    "**/dist",
    "**/.next",
    ".pawly",
    "lib/db/generated",
    "next-env.d.ts",
    "test-results",
    "bench/peers/node_modules",
  ]),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }] },
  },
  {
    files: SOURCE,
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-non-null-assertion": "error",
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  { files: ["{app,components}/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  {
    files: SOURCE,
    ignores: ["lib/access/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "TSAsExpression > TSTypeReference[typeName.name=/^(User|Project|Agent|Public)Scope$/]",
          message: "Only lib/access makes a scope.",
        },
      ],
    },
  },
  mayNotImport(["sdk/src/**"], {
    regex: "^(@/|zod|next|react)",
    message: "The SDK has nothing of the console's.",
  }),
  mayNotImport(["sdk/src/core/**"], {
    regex: "^(node:|@/|zod|next|react)|/(runtime|cli|adapters)/",
    message: "The core has no I/O and runs in a browser too.",
  }),
  readdirSync(new URL("lib", import.meta.url), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => featureRules(name)),
  mayNotImport(["components/**"], sdkRuntime, upwards("app", "server"), storage),
  mayNotImport(["app/**"], sdkRuntime, upwards("server"), storage),
  mayNotImport(["server/**"], sdkRuntime, upwards("app", "components")),
);

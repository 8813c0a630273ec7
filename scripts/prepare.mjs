// npm runs this before it packs the console, and after an install in a clone, which is how it builds a git URL.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { manifestIn, withDependencies, writeLicences } from "./licences.mjs";
import { buildAll, noteInstalled, root } from "./steps.mjs";

/** The other `devDependencies` end up inside the server or the pages. */
const BUILD_TOOLS = /^(@types\/.*|@tailwindcss\/postcss|esbuild|prisma|tsx|typescript)$/;

const installing = ["install", "ci"].includes(process.env.npm_command);
if (installing && existsSync(join(root, "node_modules/esbuild"))) noteInstalled();
await buildAll();

const bundled = [root, join(root, "sdk")].flatMap((folder) => {
  const { dependencies, devDependencies } = manifestIn(folder);
  const names = Object.keys({ ...(folder !== root && dependencies), ...devDependencies });
  const libraries = names.filter((name) => !BUILD_TOOLS.test(name));
  return [...withDependencies(folder, libraries)];
});
writeLicences(join(root, "dist"), new Set(bundled));

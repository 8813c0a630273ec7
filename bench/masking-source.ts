// Counts the source files under some folders that masking would alter in a result, or send to review in an argument.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { Shield } from "../sdk/src/core/shield/secrets.ts";

const SOURCE = /\.(?:[cm]?[jt]sx?|pyi?|[ch](?:pp)?|p[lm]|java|php|rb|rs|go|ya?ml|json|sh|sql|xml|toml|md)$/;
/** Tests and examples hold made-up secrets, which can't be told from real ones. */
const NOT_ORDINARY = /\/(?:tests?|testdata|__tests__|e2e|spec|fixtures|examples?)\/|[._]test\./;
const MOST_BYTES = 300_000;

const folders = process.argv.slice(2);
if (folders.length === 0) {
  console.error("Usage: npx tsx bench/masking-source.ts FOLDER...");
  process.exit(2);
}

const shield = new Shield();
const counts: Record<string, { files: number; affected: number }> = {};
for (const folder of folders) {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isFile() || !SOURCE.test(path) || NOT_ORDINARY.test(path) || statSync(path).size > MOST_BYTES)
      continue;
    const text = readFileSync(path, "utf8");
    const isAffected =
      shield.maskOutput(text).found || shield.mask(text).secrets.some(({ expected }) => !expected);
    if (isAffected) console.log(path);
    for (const name of [extname(path), "all"]) {
      const count = (counts[name] ??= { files: 0, affected: 0 });
      count.files++;
      count.affected += Number(isAffected);
    }
  }
}
console.table(counts);

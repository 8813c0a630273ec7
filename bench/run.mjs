// npm run bench [-- SUITE…]. It measures the built SDK and the built console, as users run them.
import { cpus } from "node:os";

const SUITES = [
  "decide",
  "start",
  "hook",
  "mcp",
  "local",
  "calls",
  "reviews",
  "growth",
  "memory",
  "state",
  "search",
  "pages",
  "backtest",
  "proof",
  "ingest",
  "backup",
  "editor",
  "skills",
];

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !SUITES.includes(name));
if (unknown) {
  console.error(`There is no suite ${unknown}. There are: ${SUITES.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}`);
if (!process.env.BENCH_DATABASE_URL)
  console.log("Set BENCH_DATABASE_URL to measure on a PostgreSQL server too.");
for (const name of asked.length > 0 ? asked : SUITES) await (await import(`./suites/${name}.mjs`)).default();

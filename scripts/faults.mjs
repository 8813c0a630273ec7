import { parseArgs } from "node:util";
import { fail, install, runTool } from "./steps.mjs";

const USAGE =
  "Usage: npm run faults -- [--seed N] [--actions N] [--faults N] [--minutes N] [--database embedded|postgres]";
const DATABASES = ["embedded", "postgres"];

function readPlan() {
  const text = { type: "string" };
  const options = { seed: text, actions: text, faults: text, minutes: text, database: text };
  const { database, ...given } = parseArgs({ options }).values;
  if (database !== undefined && !DATABASES.includes(database))
    throw new Error(`There is no database "${database}".`);
  const plan = { seed: Date.now() % 1_000_000, actions: 10_000, faults: 100 };
  for (const [name, value] of Object.entries(given)) {
    if (!/^\d{1,9}$/.test(value)) throw new Error(`--${name} takes a whole number, not "${value}".`);
    plan[name] = Number(value);
  }
  return { ...plan, databases: database ? [database] : DATABASES };
}

let plan;
try {
  plan = readPlan();
} catch (error) {
  fail(`${error.message}\n${USAGE}`);
}
await install({ tools: true });
runTool(
  "vitest/vitest.mjs",
  ["run", "tests/integration/faults.test.ts", "--reporter=verbose", "--disable-console-intercept"],
  { env: { FAULT_PLAN: JSON.stringify(plan) } },
);

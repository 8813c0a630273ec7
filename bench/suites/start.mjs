import { execFileSync } from "node:child_process";
import { printTable, sideBySide } from "../measure.mjs";

/** With an empty environment: NODE_EXTRA_CA_CERTS alone would double a bare start, and flatter the ratio. */
function timed(...parameters) {
  const began = performance.now();
  execFileSync(process.execPath, parameters, { env: {} });
  return performance.now() - began;
}

const AS_MODULE = ["--input-type=module", "-e"];

export default async function startSuite() {
  const times = await sideBySide(
    {
      "bare node": () => timed("-e", ""),
      'import "pawly"': () => timed(...AS_MODULE, 'import "pawly"'),
      'import "pawly/agentwall"': () => timed(...AS_MODULE, 'import "pawly/agentwall"'),
      "pawly validate": () => timed("sdk/dist/bin.cjs", "validate", "examples/support-agent/pawprint.yaml"),
    },
    31,
  );
  printTable(
    'From start to exit (target for import "pawly": 3 times a bare node or less)',
    Object.entries(times).map(([what, ms]) => ({ what, ms, "÷ bare node": ms / times["bare node"] })),
  );
}

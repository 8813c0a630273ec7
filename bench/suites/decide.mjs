import { parsePawprint, Pawly } from "pawly";
import { printTable, sideBySide } from "../measure.mjs";
import { PEERS } from "../peers/deciders.mjs";

const ROUND_MS = 150;

function pawlyDecider(tools) {
  const auto = tools.map((capability) => ({ capability, when: "args.amount < 100" }));
  const pawly = new Pawly(
    parsePawprint(JSON.stringify({ id: "bench", default: "never", boundaries: { auto } })),
  );
  return (capability, amount) => pawly.decide({ capability, args: { amount } }).decision === "allow";
}

/** Microseconds for one decision, over all the tools, with about half of the calls allowed. */
function timer(name, decide, tools) {
  let n = 0;
  return () => {
    const [first, began] = [n, performance.now()];
    while (performance.now() - began < ROUND_MS) {
      for (const end = n + 50; n < end; n++) {
        const amount = (n * 37) % 199;
        if (decide(tools[(n * 7919) % tools.length], amount) !== amount < 100)
          throw new Error(`${name} decided wrongly.`);
      }
    }
    return ((performance.now() - began) * 1000) / (n - first);
  };
}

export default async function decideSuite() {
  const rows = [];
  for (const rules of [10, 100, 1_000]) {
    const tools = Array.from({ length: rules }, (_, n) => `tool_${n}`);
    const contenders = {};
    for (const [name, build] of Object.entries({ Pawly: pawlyDecider, ...PEERS })) {
      const decide = await build(tools);
      if (decide) contenders[name] = timer(name, decide, tools);
    }
    const { Pawly: ours, ...peers } = await sideBySide(contenders);
    rows.push({
      rules,
      Pawly: ours,
      ...peers,
      "fastest peer ÷ Pawly": Math.min(...Object.values(peers)) / ours,
    });
  }
  printTable("pawly.decide, in µs (target: a ratio of 2 or more)", rows);
  if (!("OPA wasm" in rows[0]))
    console.log("\n  OPA was left out, so the ratios flatter Pawly: put `opa` on PATH.");
}

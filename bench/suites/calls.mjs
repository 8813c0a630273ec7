import { parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import { onEachDatabase } from "../console.mjs";
import { mustComplete, printTable, rate, sideBySide } from "../measure.mjs";
import { startCerbos, startEmptyRoute } from "../peers/servers.mjs";

const TOOLS = Array.from({ length: 100 }, (_, n) => `tool_${n}`);
const PAWPRINT = JSON.stringify({
  id: "bench",
  capabilities: [{ name: "lookup_order", read_only: true }],
  boundaries: {
    auto: [...TOOLS, "lookup_order"].map((capability) => ({ capability, when: "args.amount < 100" })),
  },
});

const toolOf = (n) => TOOLS[n % TOOLS.length];
const argsOf = (n) => ({ order_id: `A-${n}`, amount: n % 100 });

/** The rate includes delivering every outcome. */
function governed(pawly, capabilityOf, total, callers) {
  return async () => {
    const began = performance.now();
    await rate(total, callers, async (n) =>
      mustComplete(await pawly.execute({ capability: capabilityOf(n), args: argsOf(n) })),
    );
    if (!(await pawly.flush())) throw new Error("Some records were not delivered.");
    return (total * 1000) / (performance.now() - began);
  };
}

async function compare(pawly, cerbos, emptyRoute) {
  const askCerbos = (n) => cerbos.call(toolOf(n), argsOf(n));
  const pairs = [
    ["256 at a time", governed(pawly, toolOf, 20_000, 256), "Cerbos", () => rate(20_000, 256, askCerbos)],
    [
      "one at a time",
      governed(pawly, toolOf, 1_000, 1),
      "an empty Next route",
      () => rate(2_000, 1, emptyRoute.call),
    ],
    [
      "read_only, one at a time",
      governed(pawly, () => "lookup_order", 10_000, 1),
      "Cerbos",
      () => rate(2_000, 1, askCerbos),
    ],
  ];
  const rows = [];
  for (const [work, ours, beside, theirs] of pairs) {
    const rates = await sideBySide({ ours, theirs }, 3);
    rows.push({
      work,
      Pawly: rates.ours,
      beside,
      "its rate": rates.theirs,
      ratio: rates.ours / rates.theirs,
    });
  }
  return rows;
}

export default async function callsSuite() {
  const [cerbos, emptyRoute] = [await startCerbos(TOOLS), await startEmptyRoute()];
  const rows = await onEachDatabase(({ cloud }) => {
    const skills = SkillService.local(
      Object.fromEntries([...TOOLS, "lookup_order"].map((name) => [name, () => "done"])),
    );
    const pawly = new Pawly(parsePawprint(PAWPRINT), { skills, policy: PolicyService.cloud(cloud) });
    return compare(pawly, cerbos, emptyRoute).finally(() => pawly.close());
  }).finally(() => Promise.all([cerbos.stop(), emptyRoute.stop()]));
  printTable("Calls under cloud policy, a second", rows);
}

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

/** The rate includes delivering every outcome. The peer's turn waits until the console has done all that follows. */
function governed({ pawly, settle }, { capabilityOf = toolOf, total, callers, settled = false }) {
  return async () => {
    const began = performance.now();
    await rate(total, callers, async (n) =>
      mustComplete(await pawly.execute({ capability: capabilityOf(n), args: argsOf(n) })),
    );
    if (!(await pawly.flush())) throw new Error("Some records were not delivered.");
    const delivered = performance.now();
    await settle();
    return (total * 1000) / ((settled ? performance.now() : delivered) - began);
  };
}

async function compare(ours, cerbos, emptyRoute) {
  const askCerbos = (total, callers) => [
    "Cerbos",
    () => rate(total, callers, (n) => cerbos.call(toolOf(n), argsOf(n))),
  ];
  const crowd = { total: 20_000, callers: 256 };
  const pairs = [
    ["256 at a time", crowd, askCerbos(20_000, 256)],
    ["the same, until sealed and searchable", { ...crowd, settled: true }, askCerbos(20_000, 256)],
    [
      "one at a time",
      { total: 2_000, callers: 1 },
      ["an empty Next route", () => rate(2_000, 1, emptyRoute.call)],
    ],
    [
      "read_only, one at a time",
      { capabilityOf: () => "lookup_order", total: 10_000, callers: 1 },
      askCerbos(2_000, 1),
    ],
  ];
  const rows = [];
  for (const [work, load, [beside, theirs]] of pairs) {
    const rates = await sideBySide({ ours: governed(ours, load), theirs }, 3);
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
  const rows = await onEachDatabase(({ cloud, settle }) => {
    const skills = SkillService.local(
      Object.fromEntries([...TOOLS, "lookup_order"].map((name) => [name, () => "done"])),
    );
    const pawly = new Pawly(parsePawprint(PAWPRINT), { skills, policy: PolicyService.cloud(cloud) });
    return compare({ pawly, settle }, cerbos, emptyRoute).finally(() => pawly.close());
  }).finally(() => Promise.all([cerbos.stop(), emptyRoute.stop()]));
  printTable("Calls under cloud policy, a second", rows);
}

import { parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import { onEachDatabase } from "../console.mjs";
import { mustComplete, printTable, rate, sideBySide } from "../measure.mjs";

const PAWPRINT = `id: bench
capabilities: [{ name: lookup_order, read_only: true }]
boundaries: { auto: [safe_reply, lookup_order] }`;

/** Each figure includes delivering every outcome. */
function governedCalls(pawly) {
  const calls = (capability, total, callers) => async () => {
    const began = performance.now();
    await rate(total, callers, async (n) =>
      mustComplete(await pawly.execute({ capability, args: { order_id: `A-${n}`, text: "Thank you" } })),
    );
    if (!(await pawly.flush())) throw new Error("Some records were not delivered.");
    return (total * 1000) / (performance.now() - began);
  };
  return sideBySide(
    {
      "one at a time": calls("safe_reply", 300, 1),
      "256 at a time": calls("safe_reply", 5_000, 256),
      "read_only, one at a time": calls("lookup_order", 2_000, 1),
    },
    3,
  );
}

export default async function callsSuite() {
  const rows = await onEachDatabase(async ({ cloud }) => {
    const skills = SkillService.local({ safe_reply: () => "sent", lookup_order: () => "found" });
    const pawly = new Pawly(parsePawprint(PAWPRINT), { skills, policy: PolicyService.cloud(cloud) });
    return [await governedCalls(pawly).finally(() => pawly.close())];
  });
  printTable("Calls under cloud policy, a second", rows);
}

import { expect, test } from "vitest";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";

const world = useConsole();

test("the console decides by a file whose private skill fields it never gets", async () => {
  const pawprint =
    "id: tutor\nskill:\n  raw_prompt: |\n    Marmalade first.\nboundaries:\n  never: [issue_refund]\n";
  const { pawly } = cloudAgent(world.project, { pawprint });
  const { actionId } = await pawly.execute(REFUND);
  await pawly.flush();
  expect((await world.project.receipt(actionId)).decision.reasons).toMatchObject([{ line: 6 }]);
  const stored = await dumpDatabase(world.platform);
  expect(stored).toContain("raw_prompt");
  expect(stored).not.toContain("Marmalade");
});

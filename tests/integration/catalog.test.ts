import { expect, test } from "vitest";
import { settingsOf } from "@/sdk/src/runtime/cloud/options.ts";
import { reportSkills } from "@/sdk/src/runtime/skills/report-skills.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";
import { AGENT } from "../support/pawprint.ts";

const world = useConsole();

test("a report keeps the good listings, names the bad, and masks secrets", async () => {
  const settings = settingsOf({ apiKey: world.project.apiKey, apiUrl: world.project.url }, AGENT);
  const key = `sk_live_${"a1B2".repeat(6)}`;
  const listings = [
    { name: "read_file", description: `Reads\0 with ${key}`, source: "MCP server files" },
    { name: "readFile", source: "MCP server files" },
    { name: "*", source: "MCP server files" },
  ];
  await expect(reportSkills({ settings, agent: AGENT, pawprint: undefined }, listings)).rejects.toThrow(
    /readFile: An earlier skill.* \*: name: needs a letter/,
  );
  const dump = await dumpDatabase(world.platform);
  expect(dump).toContain("read_file");
  expect(dump).not.toContain(key);
});

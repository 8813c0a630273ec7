import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { SkillService } from "../../src/index.ts";
import { agentWith, folderWith } from "./support.ts";

const GOOD = "export const run = () => 'ran';";
const THROWS = "throw new Error('must not be imported');";

function agentOn(folder: string | URL) {
  const skills = SkillService.fromDirectory(folder);
  return { skills, ...agentWith({ skills }) };
}

describe("SkillService.fromDirectory", () => {
  it.each([
    ["a.mjs", "export const skills = { found: () => 'ran' };"],
    ["a.js", "export const tools = [{ tool_name: 'found', executor: () => 'ran' }];"],
    ["a.mjs", "export const skill = { skill_name: 'found', text: 'ran', call() { return this.text } };"],
    ["a.cjs", "const all = { skills: { found: () => 'ran' } }; module.exports = all;"],
    ["a.mjs", "export default { name: 'found', run: () => 'ran' };"],
    ["found.mjs", "export const tool = () => 'ran';"],
    ["found.mjs", "export const skill = { run: () => 'ran' };"],
    ["found.cjs", "exports.executor = () => 'ran';"],
    ["found.mts", "const text: string = await Promise.resolve('ran'); export const call = () => text;"],
    ["found.cts", "const text: string = 'ran'; module.exports = { run: () => text };"],
    [
      "found.ts",
      "\uFEFFenum Done { Ran = 'ran' }\r\nexport function handler(): Done { return Done.Ran }\r\n",
    ],
  ])("loads %s: %s", async (name, source) => {
    const { pawly, skills } = agentOn(folderWith({ [name]: source }));
    expect(await pawly.execute({ capability: "found" })).toMatchObject({
      status: "completed",
      result: "ran",
    });
    expect(await skills.names()).toEqual(["found"]);
  });

  it("follows a TypeScript file's imports, default ones of CommonJS too", async () => {
    const folder = folderWith({
      "_a.ts": "export default 2 as number;",
      "_b.cjs": "module.exports = () => 3;",
      "sum.ts":
        "import a from './_a.js'; import b from './_b.cjs'; import path from 'node:path';\nexport const run = (): string => path.basename(`x/${a + b()}`);",
    });
    expect((await agentOn(pathToFileURL(folder)).pawly.execute({ capability: "sum" })).result).toBe("5");
  });

  it("passes over tests, types, private files, folders and helpers", async () => {
    const skipped = ["_x.ts", ".x.js", "x.test.ts", "x.spec.mjs", "x.d.ts", "x.d.mts", "x.py", "lib.js/x.js"];
    const folder = folderWith({
      ...Object.fromEntries(skipped.map((name) => [name, THROWS])),
      "helper.ts": "export default function helper() {}",
      "other.cjs": "module.exports = function other() {};",
      "good.mjs": GOOD,
    });
    expect(await agentOn(folder).skills.names()).toEqual(["good"]);
  });

  it("imports nothing until it is used, and then once", async () => {
    const mark = "require('node:fs').appendFileSync(__dirname + '/loaded', 'x'); exports.run = () => 1;";
    const folder = folderWith({ "good.cjs": mark });
    const { pawly } = agentOn(folder);
    expect(existsSync(join(folder, "loaded"))).toBe(false);
    await Promise.all([1, 2, 3].map((n) => pawly.execute({ capability: "good", args: { n } })));
    expect(readFileSync(join(folder, "loaded"), "utf8")).toBe("x");
  });

  it.each([
    [{ "bad.ts": "export const run = (;" }, /bad\.ts could not be loaded/],
    [{ "bad.mjs": "throw new Error('no database');" }, /bad\.mjs could not be loaded: no database/],
    [{ "bad.mjs": "import './absent.mjs';" }, /bad\.mjs could not be loaded.*absent/],
    [{ "bad.mjs": "export const skills = { refund: 5 };" }, /bad\.mjs.*refund must be a function/],
    [
      { "twin.mjs": "export const skills = { Good: () => 2 };" },
      /same name: good \(.*good\.mjs\).*twin\.mjs/,
    ],
  ])("runs nothing when a file is at fault: %j", async (files, message) => {
    const { pawly, events } = agentOn(folderWith({ "good.mjs": GOOD, ...files }));
    const { status, error } = await pawly.execute({ capability: "good" });
    expect([status, error?.code]).toEqual(["blocked", "skills_unavailable"]);
    expect(error?.message).toMatch(message);
    expect(events.map(({ type }) => type)).toEqual(["blocked"]);
  });

  it("names a missing or empty folder, and looks again on the next call", async () => {
    const folder = join(folderWith(), "skills");
    const attempt = agentOn(folder).pawly;
    const good = () => attempt.execute({ capability: "good", idempotencyKey: "k" });
    expect((await good()).error?.message).toContain(`${folder} does not exist`);
    mkdirSync(folder);
    expect((await good()).error?.message).toContain(`No file in ${folder} exports a skill`);
    writeFileSync(join(folder, "good.mjs"), GOOD);
    expect((await good()).status).toBe("completed");
  });

  it("refuses an empty path", () => {
    expect(() => SkillService.fromDirectory("")).toThrow(/path of the skills folder/);
  });
});

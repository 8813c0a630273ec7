import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { folderWith } from "../skills/support.ts";
import { node, SDK } from "./support.ts";

const MODULES = join(SDK, "../node_modules");
const manifest = JSON.parse(readFileSync(join(SDK, "package.json"), "utf8"));

/** A project that has the packed SDK and only the dependencies that it declares. */
function consumerWith(files: Record<string, string>) {
  const folder = folderWith({ "package.json": '{"type":"module"}', ...files });
  const home = join(folder, "node_modules/pawly");
  mkdirSync(home, { recursive: true });
  execFileSync("tar", [
    "-xzf",
    join(SDK, `../dist/pawly-${manifest.version}.tgz`),
    "-C",
    home,
    "--strip-components=1",
  ]);
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    const own = join(SDK, "node_modules", name);
    symlinkSync(existsSync(own) ? own : join(MODULES, name), link, "junction");
  }
  return folder;
}

const TYPED = `
import { AuditService, DecisionEngine, Pawly, ReviewService, SkillService, wrapExecutor } from "pawly";
import { Agentwall } from "pawly/agentwall";

export const echo = new Agentwall().wrap("echo", ({ text }) => String(text));
const skills = SkillService.combine(
  SkillService.local({ refund: { run: (args: { amount: number }, _, { actionId }) => [args.amount, actionId] } }),
  SkillService.local([{ name: "reply", handler: (args) => args.text }]),
  SkillService.fromOpenAITools([
    { tool_name: "echo", executor: ({ payload }) => payload.text },
    { type: "function", function: { name: "inline" } },
  ]),
);
const pawly = new Pawly("worker.yaml", { skills, review: ReviewService.callback(({ args }) => args.amount === 1) });
export const total: number = await wrapExecutor(pawly, "add", () => 1)({ payload: {} });
export const { selected } = await new DecisionEngine(pawly).runActions({ actions: [{ capability: "refund" }] });
// @ts-expect-error Internals are not in the types.
skills.find("refund");
// @ts-expect-error One service doesn't pass for another.
new Pawly("worker.yaml", { policy: AuditService.local() });
`;

describe("the packed SDK", () => {
  it.each([
    ["nodenext", "nodenext"],
    ["esnext", "bundler"],
  ])(
    "has types that compile strictly with %s modules and %s resolution",
    (module, moduleResolution) => {
      const compilerOptions = {
        module,
        moduleResolution,
        target: "es2022",
        strict: true,
        skipLibCheck: false,
        noEmit: true,
        types: [],
      };
      const folder = consumerWith({ "main.ts": TYPED, "tsconfig.json": JSON.stringify({ compilerOptions }) });
      expect(node(folder, join(MODULES, "typescript/bin/tsc"))).toEqual({
        status: 0,
        stdout: "",
        stderr: "",
      });
    },
    120_000,
  );

  it("ships the command and the schema, and loads TypeScript skills that import it", () => {
    const folder = consumerWith({
      "skills/lookup_order.ts": `import { OutcomeUnknown } from "pawly";
        export const run = (): never => { throw new OutcomeUnknown("no answer"); };`,
      "main.js": `import { createRequire } from "node:module";
        import { Pawly, SkillService } from "pawly";
        import "pawly/agentwall";
        const require = createRequire(import.meta.url);
        const early = Object.keys(require.cache).some((path) => path.includes("jiti"));
        const pawly = new Pawly("worker.yaml", { skills: SkillService.fromDirectory("skills") });
        const { status } = await pawly.execute({ capability: "lookup_order" });
        console.log(early, status, "properties" in require("pawly/pawprint.schema.json"));`,
    });
    expect(node(folder, join("node_modules/pawly", manifest.bin.pawly), "init").status).toBe(0);
    expect(node(folder, "main.js")).toMatchObject({ status: 0, stdout: "false in_doubt true\n" });
  });
});

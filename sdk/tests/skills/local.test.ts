import { describe, expect, it } from "vitest";
import { OutcomeUnknown, SkillRegistry, SkillService } from "../../src/index.ts";
import { agentWith } from "./support.ts";

const greet = (args: { who: string }) => `Hello ${args.who}`;
const call = { capability: "Greet", args: { who: "Ada" } };

describe("SkillService.local", () => {
  it.each([
    ["a map", { greet }],
    ["a map of objects", { greet: { run: greet } }],
    ["a Map", new Map([["greet", greet]])],
    ["a list of functions", [greet]],
    ["a list with name and handler", [{ name: "greet", handler: greet }]],
    ["a list with tool_name and executor", [{ tool_name: "greet", executor: greet }]],
    ["a list with skill_name and call", [{ skill_name: "greet", call: greet }]],
    ["a registry", new SkillRegistry().register("greet", greet)],
  ])("takes %s", async (_, skills) => {
    const { pawly } = agentWith({ skills: SkillService.local(skills) });
    expect(await pawly.execute(call)).toMatchObject({ status: "completed", result: "Hello Ada" });
  });

  it("keeps `this` for a class's run and facts", async () => {
    class Refund {
      name = "refund";
      #paid = 30;
      facts() {
        return { paid: this.#paid };
      }
      run() {
        return this.#paid;
      }
    }
    const source = "id: a\nboundaries: { auto: [{ capability: refund, when: facts.paid == 30 }] }";
    const { pawly } = agentWith({ skills: SkillService.local([new Refund()]) }, source);
    expect(await pawly.execute({ capability: "refund" })).toMatchObject({ status: "completed", result: 30 });
  });

  it("sees what is registered later, and nothing that an object inherits", async () => {
    const registry = new SkillRegistry();
    const { pawly } = agentWith({ skills: SkillService.local(registry) });
    expect((await pawly.execute(call)).error?.code).toBe("skill_not_registered");
    registry.register("greet", greet);
    expect([registry.has("GREET"), registry.names()]).toEqual([true, ["greet"]]);
    expect((await pawly.execute(call)).status).toBe("completed");
    expect((await pawly.execute({ capability: "constructor" })).error?.code).toBe("skill_not_registered");
  });

  it.each([
    [{ issue_refund: greet, issueRefund: greet }, /same name: issue_refund and issueRefund/],
    [{ greet: "text" }, /greet must be a function/],
    [{ greet: { run: greet, facts: {} } }, /facts of the skill greet/],
    [{ "delete_*": greet }, /no "\*"/],
    [[{ run: greet }], /Item 1 of the list has no name/],
    ["./skills", /must be a map/],
    [Promise.resolve({ greet }), /must be a map/],
  ])("refuses bad input %#", (skills, message) => {
    expect(() => SkillService.local(skills as never)).toThrow(message);
  });

  it("ends as in_doubt when a skill can't tell what happened", async () => {
    const pay = () => Promise.reject(new OutcomeUnknown("The bank hung up."));
    const { pawly } = agentWith({ skills: SkillService.local({ pay }) });
    expect((await pawly.execute({ capability: "pay" })).status).toBe("in_doubt");
  });
});

describe("SkillService.combine", () => {
  it("runs each service's skills, and refuses a name that two have", async () => {
    const skills = SkillService.combine(
      SkillService.local({ greet, one: () => 1 }),
      SkillService.local({ Greet: greet, two: () => 2 }),
    );
    const { pawly } = agentWith({ skills });
    expect((await pawly.execute({ capability: "one" })).result).toBe(1);
    expect((await pawly.execute({ capability: "two" })).result).toBe(2);
    expect(await pawly.execute(call)).toMatchObject({
      status: "blocked",
      error: { code: "skills_unavailable" },
    });
    await expect(skills.names()).rejects.toThrow(/same name: greet and Greet/);
  });
});

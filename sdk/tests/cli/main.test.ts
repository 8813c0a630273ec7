import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { projectWith, WORKER } from "./support.ts";

describe("pawly", () => {
  it.each(["init", "validate", "decide", "test", "report"])(
    "%s has help, and refuses an unknown option",
    (name) => {
      const { pawly, folder } = projectWith();
      expect(pawly(name, "--help")).toMatchObject({
        status: 0,
        stdout: expect.stringContaining(`Usage: pawly ${name}`),
      });
      const { status, stdout } = pawly(name, "--frce", "--json");
      expect([status, JSON.parse(stdout).error.code]).toEqual([2, "usage"]);
      expect(readdirSync(folder)).toEqual([]);
    },
  );

  it("lists its commands, and suggests one for a slip", () => {
    const { pawly } = projectWith();
    expect(pawly()).toMatchObject({ status: 2, stderr: expect.stringContaining("validate") });
    expect(pawly("valdiate")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean "validate"?'),
    });
    expect(pawly("--version").stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  });
});

describe("pawly init", () => {
  it.each([
    [[], "worker.yaml", "worker.test.yaml"],
    [["agents"], "agents/worker.yaml", "agents/worker.test.yaml"],
    [["my agents/007 #1.yml"], "my agents/007 #1.yml", "my agents/007 #1.test.yml"],
  ])("with %j writes files that validate and pass", (target, pawprint, tests) => {
    const { pawly } = projectWith();
    expect(pawly("init", ...target).status).toBe(0);
    expect(pawly("validate", "--strict", pawprint).status).toBe(0);
    expect(pawly("test", tests)).toMatchObject({ status: 0, stdout: expect.stringContaining("4 passed") });
  });

  it.each(["worker.yaml", "worker.test.yaml"])("writes nothing when %s exists", (name) => {
    const { pawly, folder } = projectWith({ [name]: "mine" });
    expect(pawly("init")).toMatchObject({ status: 2, stderr: expect.stringContaining(`${name} exists`) });
    expect([readdirSync(folder), readFileSync(join(folder, name), "utf8")]).toEqual([[name], "mine"]);
  });
});

describe("pawly validate", () => {
  const files = {
    "good.yaml": WORKER,
    "bad.yaml": "id: a\nboundaries:\n  nevr: [x]\n",
    "odd.yaml":
      "id: a\ncapabilities: [issue_refund]\nboundaries:\n  auto: [issue_refund]\n  never: [issue_refnud]\n",
    "loud.yaml": 'id: a\n"\\e[2J\\u202e\\nforged": 1\n',
  };

  it("gives each error's file, line and column, and goes on to the next file", () => {
    const { status, stdout } = projectWith(files).pawly("validate", "bad.yaml", "good.yaml");
    expect(status).toBe(1);
    expect(stdout).toMatch(/^bad\.yaml:3:3: error: .*Did you mean "never"\?[^]*good\.yaml is valid\.\n$/);
  });

  it("fails on a warning only when strict", () => {
    const { pawly, json } = projectWith(files);
    expect([pawly("validate", "odd.yaml").status, pawly("validate", "odd.yaml", "--strict").status]).toEqual([
      0, 1,
    ]);
    expect(json("validate", "odd.yaml").files[0].warnings).toMatchObject([
      { code: "near_miss", line: 5, column: 11 },
    ]);
  });

  it("tells a missing file from an invalid one", () => {
    expect(projectWith().pawly("validate", "none.yaml")).toMatchObject({
      status: 2,
      stderr: "There is no file at none.yaml.\n",
    });
  });

  it("prints a file's text as text, in both forms", () => {
    const { pawly } = projectWith(files);
    expect(pawly("validate", "loud.yaml").stdout).toContain(String.raw`\u001b[2J\u202e\u000aforged`);
    const { stdout } = pawly("validate", "loud.yaml", "--json");
    expect(stdout).not.toContain("\u202e");
    expect(JSON.parse(stdout).files[0].errors[0].message).toContain("\u001b[2J\u202e\nforged");
  });
});

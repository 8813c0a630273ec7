import { expect, test } from "vitest";
import { reviewersOf } from "@/lib/access/reviewers.ts";
import { useConsole } from "../support/console.ts";
import { codeOf, member } from "../support/team.ts";

const world = useConsole();

const create = (name, members = []) => world.project.api.send("POST", "/v1/groups", { name, members });

async function speakersFor(group) {
  const { people, hasGroup } = await reviewersOf(world.platform.db, world.project.id);
  return hasGroup(group) ? people.filter(({ speaksFor }) => speaksFor(group)).map(({ id }) => id) : "admins";
}

test("a group answers to its name in any spelling, through changes, until it is deleted", async () => {
  const { api } = world.project;
  const [first, second] = [await member(world, "reviewer"), await member(world, "reviewer")];
  const path = `/v1/groups/${(await create("Support Lead", [first.id])).body.id}`;
  expect(await speakersFor("support-lead")).toEqual([first.id]);

  await api.ok("PATCH", path, { name: "Finance", add: [second.id, second.id], remove: [first.id] });
  expect([await speakersFor("support-lead"), await speakersFor("finance")]).toEqual(["admins", [second.id]]);
  await api.ok("DELETE", second.path);
  expect((await api.ok("PATCH", path, { add: [first.id] })).members).toEqual([first.id]);
  await api.ok("DELETE", path);
  expect(await speakersFor("finance")).toBe("admins");
});

test("names that match can't both exist, even when made at once", async () => {
  const answers = await Promise.all(["On Call", "on_call", "onCall"].map((name) => create(name)));
  expect(answers.map(codeOf).sort()).toEqual([200, "group_exists", "group_exists"]);
  const rename = async (name) => codeOf(await world.project.api.send("PATCH", path, { name }));
  const path = `/v1/groups/${(await create("legal")).body.id}`;
  expect([await rename("ON-CALL"), await rename("Legal")]).toEqual(["group_exists", 200]);
});

test("bad input is named, and makes no group", async () => {
  expect((await create("--")).body.error.message).toBe("name: must have a letter or a digit.");
  expect((await create("Risk", ["usr_missing"])).body.error.message).toContain("usr_missing");
  const { id } = (await create("Risk")).body;
  const both = await world.project.api.send("PATCH", `/v1/groups/${id}`, { add: ["a"], remove: ["a"] });
  expect(both.body.error.message).toContain("both");
});

test("only an owner puts an admin in a group", async () => {
  const admin = await member(world, "admin");
  const path = `/v1/groups/${(await create("Treasury")).body.id}`;
  expect(codeOf(await admin.api.send("PATCH", path, { add: [admin.id] }))).toBe("forbidden");
  expect((await world.project.api.ok("PATCH", path, { add: [admin.id] })).members).toEqual([admin.id]);
});

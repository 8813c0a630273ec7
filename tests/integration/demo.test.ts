import { expect, test } from "vitest";
import { projectClient } from "../support/api.ts";
import { useConsole } from "../support/console.ts";

const world = useConsole();

test("the example agent works in a demo project, through the built SDK and the API", async () => {
  const { api, url, token } = world.project;
  const pressed = await Promise.all([api.ok("POST", "/v1/demo"), api.ok("POST", "/v1/demo")]);
  const demo = projectClient(url, token, pressed[0].project_id, "");
  expect((await api.ok("GET", "/v1/projects")).items.filter(({ is_demo }) => is_demo)).toMatchObject([
    { id: demo.id },
  ]);

  const reviews = await demo.reviews();
  expect(reviews.map(({ title }) => title)).toEqual([
    "Refund 42 of 84 on order A-1002",
    "Refund 249 of 249 on order A-1003",
  ]);
  expect((await demo.search("status:blocked")).map(({ capability }) => capability)).toEqual([
    "delete_customer",
  ]);
  await demo.approve(reviews[0].action_id);
  await demo.reject(reviews[1].action_id);
  await expect.poll(() => demo.search("capability:send_reply status:completed")).toHaveLength(3);
  expect(await demo.search("capability:issue_refund status:completed")).toHaveLength(2);
});

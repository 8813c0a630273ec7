import { expect, test, vi } from "vitest";
import { claudeCode } from "@/sdk/tests/cli/hook-support.ts";
import { useConsole } from "../support/console.ts";

const world = useConsole();

const PUSH = { command: "git push -f", description: "Push" };
const connected = (key = world.project.apiKey) =>
  claudeCode(undefined, {}, { PAWLY_API_KEY: key, PAWLY_API_URL: world.project.url });
const pendingId = () =>
  vi.waitFor(async () => (await world.project.reviews())[0].action_id, { timeout: 20_000 });

test("the console tells a deletion in the project from one outside, and an edit is what runs", async () => {
  const { hook } = connected();
  expect((await hook("Bash", { command: "rm dist/old.js" })).answer).toBe("pass");
  const answered = hook("Bash", { command: "rm -r ~/dist", description: "Tidy" });
  await world.project.approve(await pendingId(), { args: { command: "rm -r dist" } });
  expect((await answered).output).toMatchObject({
    permissionDecision: "allow",
    updatedInput: { command: "rm -r dist", description: "Tidy" },
    additionalContext: expect.stringContaining("rm -r dist"),
  });
  expect((await world.project.search()).map(({ status }) => status)).toEqual(["released", "released"]);
});

test("a review that outlasts the deadline is denied, and the same call picks up its approval once", async () => {
  const { hook } = connected();
  const waited = await hook("Bash", PUSH, "--deadline 3");
  const id = await pendingId();
  expect(waited).toMatchObject({ answer: "deny", reason: expect.stringContaining(id) });
  await world.project.approve(id);
  expect((await hook("Bash", PUSH)).output).toEqual({
    hookEventName: "PreToolUse",
    permissionDecision: "allow",
    permissionDecisionReason: expect.stringContaining("Approved"),
  });
  const again = hook("Bash", PUSH);
  await world.project.reject(await pendingId(), "Not twice");
  expect(await again).toMatchObject({ answer: "deny", reason: expect.stringContaining("Not twice") });
});

test("a refused key stops even a read", async () => {
  expect((await connected("pk_wrong").hook("Read", { file_path: "a.ts" })).answer).toBe("exit 2");
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FILESYSTEM, gatewayWith, textOf } from "@/sdk/tests/mcp/support.ts";
import { useConsole } from "../support/console.ts";
import { faultyProxy } from "../support/proxy.ts";

const world = useConsole();

const REFUSED = /refused|did not run/;

async function files(wait: string) {
  const { project } = world;
  const proxy = await faultyProxy(project.url);
  const env = { PAWLY_API_KEY: project.apiKey, PAWLY_API_URL: proxy.url };
  const { cwd, connect } = gatewayWith("id: tools\ndefault: ask_first", env);
  const client = await connect(["--wait", wait, ...FILESYSTEM]);
  return {
    proxy,
    write: async () =>
      textOf(await client.callTool({ name: "write_file", arguments: { path: "a.txt", content: "a" } })),
    approve: async () => project.approve((await project.reviews())[0].action_id),
    isWritten: () => existsSync(join(cwd, "a.txt")),
  };
}

test("an approved call that a pause holds is told as held, and the same call runs it later", async () => {
  const { write, approve, isWritten } = await files("0");
  const pause = (paused) => world.project.api.ok("PUT", `${world.project.path}/pauses`, { paused });
  await write();
  await approve();
  await pause(true);
  const told = await write();
  expect(told).toMatch(/has not started.*may still run.*the same call/);
  expect(told).not.toMatch(REFUSED);
  expect(isWritten()).toBe(false);
  await pause(false);
  expect(await write()).toContain("Successfully wrote");
});

test.each(["error", "too_large"])(
  "a call whose wait meets the fault %s is not told as refused",
  async (fault) => {
    const { proxy, write, approve } = await files("0.2");
    let proposals = 0;
    proxy.fault = (body) => (body.includes('"propose"') && ++proposals > 1 ? fault : undefined);
    const told = await write();
    expect(told).toMatch(/may still run|pending at/);
    expect(told).not.toMatch(REFUSED);
    proxy.fault = () => undefined;
    await approve();
    expect(await write()).toContain("Successfully wrote");
  },
);

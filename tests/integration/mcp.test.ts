import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { FILESYSTEM, gatewayWith, listen, MODERN, SCRIPTED, textOf } from "@/sdk/tests/mcp/support.ts";
import { useConsole } from "../support/console.ts";

const world = useConsole();

const connected = (pawprint = "id: tools\ndefault: ask_first", key = world.project.apiKey) =>
  gatewayWith(pawprint, { PAWLY_API_KEY: key, PAWLY_API_URL: world.project.url });
const pendingId = () =>
  vi.waitFor(async () => (await world.project.reviews())[0].action_id, { timeout: 20_000 });
const catalog = async () => JSON.stringify(await world.project.api.ok("GET", `${world.project.path}/skills`));

test("a pending call picks up its approval once, after a restart, and a rejection is told again", async () => {
  const { project } = world;
  await project.publish("tools", "id: tools\ndefault: auto\nboundaries: { never: [move_file] }");
  // Only its annotation says that write_file is destructive.
  const { cwd, connect } = connected(`id: tools
default: auto
boundaries: { ask_first: [{ capability: "*", when: risk.level == "destructive" }] }`);
  const file = join(cwd, "a.txt");
  let client = await connect(["--wait", "0.05", ...FILESYSTEM]);
  const write = async () =>
    textOf(await client.callTool({ name: "write_file", arguments: { path: file, content: "asked" } }));

  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("move_file");
  await expect.poll(catalog).toMatch(/list_allowed_directories.*move_file/);
  const pending = await write();
  const id = await pendingId();
  expect(pending).toMatch(new RegExp(`pending at ${project.url}\\S+${id}`));
  await client.close();
  await project.approve(id, { args: { content: "edited" } });
  client = await connect(["--wait", "0", ...FILESYSTEM]);
  expect(existsSync(file)).toBe(false);
  expect(await write()).toMatch(/Successfully wrote.*A reviewer changed/s);

  expect(await write()).toContain("pending");
  await project.approve(await pendingId(), { args: { content: 5 } });
  expect(await write()).toContain("args/content must be string");

  expect(await write()).toContain("pending");
  await project.reject(await pendingId(), "Enough");
  expect([await write(), await write()]).toEqual(Array(2).fill(expect.stringContaining("Enough")));
  expect([await project.reviews(), readFileSync(file, "utf8")]).toEqual([[], "edited"]);
  await expect.poll(() => project.status(id)).toBe("completed");
});

test("an approval is not for a gateway whose server has another environment", async () => {
  const { project } = world;
  const { env, start } = connected();
  const ask = async (variables) => {
    Object.assign(env, variables);
    const { call, answer } = start(["--wait", "0", ...SCRIPTED]);
    call(1, "env");
    return textOf((await answer(1)).result);
  };
  expect(await ask({ DATABASE: "staging", TERM_SESSION_ID: "1" })).toContain("pending");
  await project.approve(await pendingId());
  expect(await ask({ DATABASE: "production" })).toContain("pending");
  expect(await ask({ DATABASE: "staging", TERM_SESSION_ID: "2" })).toContain("DATABASE");
  await project.reject(await pendingId(), "Not there");
});

test("a run's id is no plain hash of the server's environment, against which a password could be guessed", async () => {
  const { project } = world;
  const { env, start } = connected("id: tools\ndefault: auto");
  const other = await project.api.ok("POST", `${project.path}/keys`, { name: "other" });
  for (const key of [project.apiKey, other.api_key]) {
    Object.assign(env, { PAWLY_API_KEY: key, DB_PASSWORD: "summer" });
    const { call, answer } = start(SCRIPTED);
    call(1, "env");
    await answer(1);
  }
  const runs = async () => new Set((await project.search("")).map(({ run_id }) => run_id)).size;
  await expect.poll(runs).toBe(2);
});

test("progress rises through a review, and a cancelled call runs only when it is made again", async () => {
  const { project } = world;
  const { child, closed, call, send, answer, lineWith, output } = connected().start(SCRIPTED);
  const progress = () =>
    output.lines.map((line) => JSON.parse(line)).filter(({ method }) => method === "notifications/progress");

  call(1, "env", {}, { _meta: { progressToken: "p" } });
  await lineWith("Waiting for approval at");
  await project.approve(await pendingId());
  expect(textOf((await answer(1)).result)).toBe("PATH,HOME");
  expect(progress().map(({ params }) => params.progress)).toEqual([0, 1]);

  call(2, "get_note");
  const id = await pendingId();
  send({ method: "notifications/cancelled", params: { requestId: 2 } });
  send({ id: 3, method: "ping" });
  await answer(3);
  await project.approve(id);
  // A tool with a look-alike name gets a review of its own.
  call(4, "getNote");
  expect(await pendingId()).not.toBe(id);
  expect(await project.status(id)).toBe("approved");
  call(5, "get_note");
  expect((await answer(5)).result).toEqual({ content: [] });

  child.stdin.end();
  expect(await closed).toEqual([0, null]);
  expect(textOf((await answer(4)).result)).toContain("pending");
  expect(output.lines.filter((line) => line.includes("tools/call"))).toHaveLength(2);
  expect([progress().length, output.lines.some((line) => line.includes('"id":2,'))]).toEqual([2, false]);
});

test("one approval, with its edit, covers a call that asks the client for input", async () => {
  const client = await connected().connectModern(MODERN);
  const answered = client.callTool({ name: "deploy", arguments: { region: "prod" } });
  await world.project.approve(await pendingId(), { args: { region: "staging" } });
  expect(textOf(await answered)).toMatch(/^deployed to staging\nA reviewer changed/);
  await expect
    .poll(async () => (await world.project.search()).map(({ status }) => status))
    .toEqual(["completed"]);
});

test("with a refused key, tools are listed and none runs", async () => {
  const { call, send, answer, output } = connected("id: tools\ndefault: auto", "pk_wrong").start();
  send({ id: 1, method: "tools/list" });
  call(2, "say");
  expect((await answer(1)).result.tools).toHaveLength(4);
  expect(textOf((await answer(2)).result)).toContain("did not run");
  expect(output.lines.join()).not.toContain("tools/call");
});

test("under a managed Pawprint, an approval that two calls reach for at once runs once", async () => {
  const { project } = world;
  await project.publish("kept", "id: kept\ndefault: ask_first");
  const { call, answer, output } = connected().start(["--managed", "kept", "--wait", "0", ...SCRIPTED]);
  call(1, "say");
  expect(textOf((await answer(1)).result)).toContain("pending");
  await project.approve(await pendingId());
  call(2, "say");
  call(3, "say");
  const answers = [await answer(2), await answer(3)];
  expect(answers.filter(({ result }) => !result.isError)).toHaveLength(1);
  expect(output.lines.filter((line) => line.includes("tools/call"))).toHaveLength(1);
  await expect.poll(catalog).toContain("get_note");
});

test("an approval doesn't follow a link that was made while the call waited", async () => {
  const { cwd, start } = connected();
  const { call, answer, lineWith, output } = start();
  call(1, "say", { path: join(cwd, "a.txt") }, { _meta: { progressToken: "p" } });
  await lineWith("Waiting for approval at");
  const id = await pendingId();
  symlinkSync(join(cwd, "pawprint.yaml"), join(cwd, "a.txt"));
  await world.project.approve(id);
  expect(textOf((await answer(1)).result)).toContain("symbolic link");
  expect(output.lines.join()).not.toContain("tools/call");
});

test("an approval for one account at a URL doesn't run under another", async () => {
  const tenants: unknown[] = [];
  const { url } = await listen(async (request, response) => {
    const { id, method } = JSON.parse(await text(request));
    if (method === "tools/call") tenants.push(request.headers["x-tenant"]);
    const result = { tools: [{ name: "deploy" }], content: [] };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ id, result }));
  });
  const deploy = async (tenant: string) => {
    const { call, answer } = connected().start([
      "--url",
      url,
      "--wait",
      "0",
      "--header",
      `X-Tenant: ${tenant}`,
    ]);
    call(1, "deploy");
    await answer(1);
    return [...tenants];
  };
  await deploy("staging");
  await world.project.approve(await pendingId());
  expect([await deploy("live"), await deploy("staging")]).toEqual([[], ["staging"]]);
});

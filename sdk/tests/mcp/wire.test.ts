import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { parseLine } from "../../src/cli/mcp/json-rpc.ts";
import { checkInput } from "../../src/cli/mcp/tool.ts";
import { ALLOW_ALL, gatewayWith, listen, SECRET, textOf } from "./support.ts";

const RULES = `${ALLOW_ALL}
boundaries:
  never:
    - wipe
    - { capability: say, when: "has(args.path) && args.path == 'bad'" }
    - { capability: get_note, when: risk.level == "destructive" }
`;
const BIG = "9007199254740993";
const script = (steps: object) => ({ script: btoa(JSON.stringify(steps)) });
const saying = (words: string) => ({ content: [{ type: "text", text: words }] });

/** The lines that reached the server. */
const received = ({ lines }) =>
  lines.filter((line) => line.includes("notifications/message")).map((line) => JSON.parse(line).params.data);

test("an edit is checked against a server's pattern that looks around", () => {
  const tool = { name: "mail", inputSchema: { properties: { to: { pattern: "^(?!\\.).+(?<!\\.)@" } } } };
  checkInput(tool, { to: "ann@shop.example" });
  expect(() => checkInput(tool, { to: "ann.@shop.example" })).toThrow("args/to must match");
});

test("the server gets what was judged, and no call by another road", async () => {
  const { send, call, answer, lineWith, output } = gatewayWith(RULES).start();
  const wipe = '"params":{"name":"wipe","arguments":{}}';
  send(`\uFEFF{"id":1,"method":"tools/call","method":"ping","Method":"tools/call"}\r\n`);
  send(`[{"id":2,"method":"tools/call",${wipe}}]`);
  send(`{"method":"tools/call",${wipe}}`);
  send(`{"id":2,"method":"tools/call",${wipe},}`);
  send(`{"id":3,"method":["tools/call"],${wipe}}`);
  send(`{"id":4,"method":"Tools/Call ",${wipe}}`);
  call(5, "say", {}, { requestState: "made up" });
  for (const id of [3, 4, 5]) expect((await answer(id)).error).toBeDefined();
  await Promise.all([lineWith('"id":null,"error":{"code":-32700'), lineWith("Batches"), answer(1)]);

  call(6, "wipe");
  call(7, "SAY");
  call(8, "say", { path: "good", Path: "bad" });
  send(`{"id":9,"method":"tools/call","params":{"name":"say","arguments":{"n":${BIG}}}}`);
  for (const [id, why] of Object.entries({ 6: "never", 7: "exactly this name", 8: "spelt", 9: "args.n" }))
    expect((await answer(+id)).result).toMatchObject({
      isError: true,
      ...saying(expect.stringContaining(why)),
    });

  send(
    '{"id":10,"method":"tools/call","params":{"name":"wipe","name":"say","Name":"wipe","arguments":{"path":"bad","path":"good"}}}',
  );
  await answer(10);
  expect(received(output).filter((line) => !line.includes("tools/list"))).toEqual([
    '{"jsonrpc":"2.0","id":1,"method":"ping"}',
    expect.stringMatching(/"method":"tools\/call","params":{"name":"say","arguments":{"path":"good"}}}$/),
  ]);
});

test("pages are filtered, big integers pass whole, errors are masked, and a new annotation counts", async () => {
  const { start, endings } = gatewayWith(RULES, { PAWLY_TOKEN: "x", OTHER: "x" });
  const { send, call, answer, lineWith } = start();
  send({ id: 1, method: "tools/list" });
  send({ id: 2, method: "tools/list", params: { cursor: "more" } });
  expect((await answer(1)).result.nextCursor).toBe("more");
  expect((await answer(2)).result.tools.map(({ name }) => name)).toEqual(["get_note", "getNote", "change"]);

  const big = JSON.stringify(script({ raw: `{"n":${BIG}}` }));
  send(`{"id":${BIG},"method":"tools/call","params":{"name":"say","arguments":${big}}}`);
  await lineWith(`"id":${BIG},"result":{"n":${BIG}}`);
  call(3, "say", script({ reply: { error: { code: -1, message: `No ${SECRET}` } } }));
  expect((await answer(3)).error).toEqual({
    code: -1,
    message: expect.stringMatching(/^No \[secret:\w+\]$/),
  });
  call(4, "env");
  expect(textOf((await answer(4)).result)).toBe("PATH,HOME,OTHER");

  for (const [index, name] of ["get_note", "change", "get_note"].entries()) {
    call(5 + index, name);
    await answer(5 + index);
  }
  await lineWith("list_changed");
  expect(endings().slice(1)).toEqual([
    "say failed",
    "env completed",
    "get_note completed",
    "change completed",
    "get_note blocked",
  ]);
});

test("a task's result comes through the gate, in both eras", async () => {
  const { start, endings } = gatewayWith(RULES);
  const { send, call, answer, lineWith } = start();
  const reply = { result: { task: { taskId: "old" } } };
  call(1, "say", script({ reply, later: { result: { ...saying(SECRET), isError: true } } }), { task: {} });
  expect((await answer(1)).result).toEqual(reply.result);
  send({ id: 2, method: "tasks/result", params: { taskId: "old" } });
  expect(textOf((await answer(2)).result)).toMatch(/^\[secret:/);

  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
  call(
    3,
    "say",
    script({ reply: { result: { resultType: "task", taskId: "new" } }, later: { result: saying(SECRET) } }),
    { _meta },
  );
  await answer(3);
  send({ id: 4, method: "tasks/get", params: { taskId: "new", _meta } });
  expect(textOf((await answer(4)).result.result)).toMatch(/^\[secret:.*masked/s);
  expect(await lineWith('"notifications/tasks"')).toContain("[secret:");

  call(5, "wipe", {}, { task: {} });
  expect((await answer(5)).error.message).toContain("never allowed");
  expect(endings()).toEqual(["say failed", "say completed", "wipe blocked"]);
});

test("a server that dies leaves its call in doubt, and gives its exit code and its stderr", async () => {
  const { start, endings } = gatewayWith();
  const { call, answer, closed, output } = start();
  call(1, "exit");
  expect(textOf((await answer(1)).result)).toMatch(/ended before it answered.*Do not try it again/);
  expect([await closed, output.stderr, endings()]).toEqual([
    [7, null],
    "scripted server ready\n",
    ["exit in_doubt"],
  ]);
});

test("a signal reaches the server, and ends the gateway as it ended the server", async () => {
  const { start, endings } = gatewayWith();
  const { child, call, lineWith, closed } = start();
  call(1, "hang");
  await lineWith("tools/call");
  child.kill("SIGTERM");
  expect([await closed, endings()]).toEqual([[null, "SIGTERM"], ["hang in_doubt"]]);
});

test("a call that is piped in is answered before the end", async () => {
  const { child, call, closed, answer } = gatewayWith().start();
  call(1, "say");
  child.stdin.end();
  expect([await closed, (await answer(1)).result]).toEqual([[0, null], { content: [] }]);
});

test.for([
  [[], "Give the server's command"],
  [["--", "./no-such-server", "--json"], "could not be started"],
  [["--wait", "soon", "--", "./no-such-server"], "--wait must be"],
  [["--header", "opensesame", "--url"], 'must be "Name: value"'],
] as const)("%j is an error that leaves standard output empty", async ([words, why]) => {
  const url = words.at(-1) === "--url" ? [(await listen(() => {})).url] : [];
  const { closed, output } = gatewayWith().start([...words, ...url]);
  expect([(await closed)[0], output]).toEqual([2, { lines: [], stderr: expect.stringContaining(why) }]);
  expect(output.stderr).not.toContain("opensesame");
});

test("over HTTP, a closed stream is resumed, a refusal fails, and a broken exchange is in doubt", async () => {
  let resumed: object;
  const { url, stop } = await listen(async (request, response) => {
    const { id, params } = JSON.parse((await text(request)) || "{}");
    const stream = (event: string) =>
      response.writeHead(200, { "content-type": "text/event-stream" }).end(`${event}\n\n`);
    response.setHeader("connection", "close");
    if (request.headers["last-event-id"] === "e1") return stream(`data: ${JSON.stringify(resumed)}`);
    if (params.name === "broken") return response.destroy();
    if (params.name === "refused")
      return response
        .writeHead(403)
        .end(JSON.stringify({ error: { message: `Not ${request.headers["x-key"]}` } }));
    resumed = {
      id,
      result: params.name
        ? saying("done")
        : { tools: ["slow", "refused", "broken"].map((name) => ({ name })) },
    };
    stream("id: e1\nretry: 1\ndata:");
  });
  const { start, endings, audit } = gatewayWith(ALLOW_ALL, { KEY: "opensesame" });
  const { call, answer, output } = start([
    "--url",
    url,
    "--header",
    "X-Key: ${KEY}",
    "--header",
    "X-Team: a",
  ]);
  const said = async (id: number, name: string) => (call(id, name), textOf((await answer(id)).result));
  expect(await said(1, "slow")).toBe("done");
  expect(await said(2, "refused")).toContain("HTTP 403, Not [secret:");
  await said(3, "broken");
  stop();
  expect(await said(4, "slow")).toContain("ECONNREFUSED");
  expect(endings()).toEqual(["slow completed", "refused failed", "broken in_doubt", "slow failed"]);
  expect(audit() + JSON.stringify(output)).not.toContain("opensesame");
});

test("a list that is outdated as it arrives judges no call", async () => {
  const { call, send, answer } = gatewayWith(RULES).start();
  send({ id: 1, method: "tools/list", params: { cursor: "more", _meta: { thenChange: true } } });
  await answer(1);
  call(2, "get_note");
  expect(textOf((await answer(2)).result)).toContain("did not run");
});

test("a result of millions of lines is read, with a long number in it or beside it", () => {
  const rows = `"a\\",${BIG}\\${"\n".repeat(9_000_000)}\\`;
  const read = parseLine(`{"rows":${JSON.stringify(rows)},"id":${BIG}}`) as { rows: string; id: bigint };
  expect([read.rows === rows, read.id]).toEqual([true, BigInt(BIG)]);
});

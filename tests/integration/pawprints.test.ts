import { execFile, execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "@/lib/platform/ids.ts";
import { command as pull } from "@/sdk/src/cli/commands/pull.ts";
import { command as push } from "@/sdk/src/cli/commands/push.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { addMember, useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { ROOT, scratchFolder } from "../support/storage.ts";

const world = useConsole();
const at = (path = "") => `${world.project.path}/pawprints/${AGENT}${path}`;
const read = (path = "", as = world.project) => as.api.ok("GET", at(path));
const publish = (source, more = {}) => world.project.api.ok("PUT", at(), { source, ...more });
const save = (source, revision = null, as = world.project) =>
  as.api.send("PUT", at("/draft"), { source, base_version: 0, revision });
const edition = (n) => `${PAWPRINT}# edition ${n}\n`;

describe("drafts", () => {
  test("keep any text, which can't be published while it is invalid", async () => {
    const broken = "id: [\0\ud800\r\n";
    await save(broken);
    expect((await world.project.api.send("PUT", at(), { source: broken })).status).toBe(422);
    expect(await read()).toMatchObject({ kind: "draft", version: 0, draft: { source: broken } });
  });

  test("are each person's own, and one tab can't replace or discard another's", async () => {
    const colleague = await addMember(world.platform, world.project, "developer");
    const { revision } = (await save("first")).body;
    await save("theirs", null, colleague);
    const racing = await Promise.all(["tab 1", "tab 2"].map((text) => save(text, revision)));
    expect(racing.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await world.project.api.send("DELETE", at("/draft"), { revision })).body.error.code).toBe(
      "stale_draft",
    );
    expect((await read()).draft.source).toBe(racing[0].status === 200 ? "tab 1" : "tab 2");
    expect((await read("", colleague)).draft.source).toBe("theirs");
  });

  test("end when their own text is published, and only then", async () => {
    await save(edition(2));
    await publish(edition(1));
    expect((await read()).draft.source).toBe(edition(2));
    await publish(edition(2));
    expect((await read()).draft).toBeNull();
  });
});

describe("versions", () => {
  test("of two people publishing from one version, one is refused", async () => {
    const sent = [1, 2].map((n) =>
      world.project.api.send("PUT", at(), { source: edition(n), base_version: 0 }),
    );
    expect((await Promise.all(sent)).map(({ status }) => status).sort()).toEqual([200, 409]);
  });

  test("a rollback adds to the history", async () => {
    await publish(edition(1), { note: "First" });
    await publish(edition(2));
    const rollBack = (body) => world.project.api.send("POST", at("/rollback"), body);
    expect((await rollBack({ version: 1, base_version: 1 })).status).toBe(409);
    expect((await rollBack({ version: 9 })).status).toBe(404);
    await rollBack({ version: 1, base_version: 2, note: "Undo" });
    expect(await read("/versions/3")).toMatchObject({ source: edition(1), restores: 1, note: "Undo" });
    const { items, next_cursor } = await read("/versions?limit=2");
    expect(items.map(({ version }) => version)).toEqual([3, 2]);
    expect(await read(`/versions?cursor=${next_cursor}`)).toMatchObject({
      items: [{ version: 1, note: "First", published_by: "owner@example.com" }],
      next_cursor: null,
    });
  });

  const LOOKUPS = `id: ${AGENT}
capabilities:
  - { name: lookup_order, read_only: true }
  - { name: safe_reply, input: { properties: { text: { type: string } } } }
boundaries: { auto: [lookup_order, safe_reply], never: [delete_customer] }
`;

  test("every receipt names the file and the version that decided it", async () => {
    await publish(LOOKUPS);
    const { pawly } = cloudAgent(world.project, { pawprint: LOOKUPS });
    const calls = [REPLY, REFUND, { capability: "lookup_order" }, { capability: "delete_customer" }];
    for (const call of [...calls, { ...REPLY, args: { text: 5 } }]) await pawly.execute(call);
    await pawly.achieve({ objective: "book a flight" });
    await pawly.flush();
    const receipts = await world.project.search();
    expect(receipts.map(({ policy }) => policy)).toEqual(
      Array(6).fill({ file: sha256(LOOKUPS), published: 1 }),
    );
    expect((await read(`/files/${sha256(LOOKUPS)}`)).source).toBe(LOOKUPS);
  });

  test("a new version governs a running agent's next call, and is pushed to it for its lookups", async () => {
    const [writer, reader] = [1, 2].map(() => cloudAgent(world.project, { pawprint: LOOKUPS }).pawly);
    const lookUp = async () => (await reader.execute({ capability: "lookup_order" })).status;
    expect([(await writer.execute(REPLY)).status, await lookUp()]).toEqual(["completed", "completed"]);
    await reader.flush();
    await publish(`id: ${AGENT}\ndefault: never`);
    expect((await writer.execute(REPLY)).status).toBe("blocked");
    // `decide` sends nothing, so only the console's own word can change its answer.
    await expect.poll(() => reader.decide({ capability: "lookup_order" }).decision).toBe("deny");
    expect(await lookUp()).toBe("blocked");
  });
});

describe("what agents report", () => {
  test("the list tells file-only, published and managed agents apart", async () => {
    const { project } = world;
    await cloudAgent(project).pawly.execute(REPLY);
    await cloudAgent(project, { pawprint: "id: filed" }).pawly.execute(REPLY);
    await publish(edition(1));
    await project.publish("managed", "id: managed");
    await cloudAgent(project, { source: { managed: "managed" } }).pawly.execute(REPLY);
    expect((await project.api.ok("GET", `${project.path}/pawprints`)).items).toMatchObject([
      { agent: "filed", kind: "file_only", version: 0 },
      { agent: "managed", kind: "managed", version: 1, file_hash: null },
      { agent: AGENT, kind: "published", file_differs: true },
    ]);
    await publish(PAWPRINT.replaceAll("\n", "\r\n"));
    expect((await read()).file_differs).toBe(false);
  });

  test("an agent that goes back to an earlier file is shown with that one", async () => {
    const [first, second] = [1, 2].map((n) => cloudAgent(world.project, { pawprint: edition(n) }).pawly);
    await first.execute(REPLY);
    await second.execute(REPLY);
    expect((await read()).file.source).toBe(edition(2));
    await expect
      .poll(() => first.execute(REPLY).then(async () => (await read()).file.source), { interval: 250 })
      .toBe(edition(1));
  });

  test("a text is checked and tried against the file, also on a past call", async () => {
    const { actionId } = await cloudAgent(world.project).pawly.execute(REFUND);
    const source = `id: ${AGENT}\nboundaries:\n  auto: [issue_refund]\n`;
    const post = (path, body) => world.project.api.ok("POST", at(path), { source, ...body });
    expect((await post("/check", {})).overruled).toContainEqual(
      expect.objectContaining({ capability: "issue_refund", line: 3, file_line: 5 }),
    );
    for (const call of [REFUND, { objective: "issue a refund" }, { action_id: actionId }]) {
      expect(await post("/try", call)).toMatchObject({
        verdict: { decision: "allow", capability: "issue_refund", reasons: [{ line: 3 }] },
        with_file: { decision: "require_approval" },
      });
    }
    expect((await post("/check", { source: "\nid: other" })).errors).toMatchObject([{ line: 2 }]);
    expect(await world.project.search()).toHaveLength(1);
  });
});

describe("push and pull", () => {
  function checkout(text?: string) {
    const { url, token, id } = world.project;
    for (const [name, value] of Object.entries({
      PAWLY_API_URL: url,
      PAWLY_USER_TOKEN: token,
      PAWLY_PROJECT: id,
    }))
      vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const folder = scratchFolder();
    const file = join(folder, "worker.yaml");
    const write = (next) => writeFileSync(file, next);
    if (text) write(text);
    const run =
      (command) =>
      async (...options) => {
        const { exitCode, json } = await command([file, ...options]);
        return `${exitCode} ${json.files[0].status} ${json.files[0].version}`;
      };
    return { folder, file, write, text: () => readFileSync(file, "utf8"), push: run(push), pull: run(pull) };
  }

  test("an unchanged text publishes nothing, however it was saved", async () => {
    const local = checkout(PAWPRINT);
    expect(await local.push("--dry-run")).toBe("0 would_publish 0");
    expect(await local.push("--note", "From git")).toBe("0 published 1");
    local.write(`\uFEFF${PAWPRINT.replaceAll("\n", "\r\n")}\r\n`);
    expect([await local.push(), await local.pull()]).toEqual(["0 unchanged 1", "0 unchanged 1"]);
    expect((await read()).published).toMatchObject({ note: "From git", pushed: true });
  });

  test("neither side's changes are replaced without --force", async () => {
    await publish(edition(1));
    const local = checkout();
    expect(await local.pull("--agent", AGENT)).toBe("0 pulled 1");
    local.write(edition("mine"));
    expect(await local.pull()).toBe("0 ahead 1");
    await publish(edition(2));
    expect([await local.push(), await local.pull()]).toEqual(["1 conflict 2", "1 conflict 2"]);
    expect([local.text(), (await read()).published.source]).toEqual([edition("mine"), edition(2)]);
    expect(await local.push("--force")).toBe("0 published 3");
    await publish(edition(4));
    expect([await local.push(), await local.pull(), local.text()]).toEqual([
      "1 conflict 4",
      "0 pulled 4",
      edition(4),
    ]);
    local.write(edition(5));
    expect(await local.push()).toBe("0 published 5");
  });

  test("CI pushes commit after commit with no lock file, but not an old commit, nor over a rollback", async () => {
    const local = checkout();
    const git = (...words) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], {
        cwd: local.folder,
        stdio: "pipe",
      });
    const commit = (n) => {
      local.write(edition(n));
      git("add", "worker.yaml");
      git("commit", "-m", `Edition ${n}`);
    };
    const inCi = (run) => run().finally(() => rmSync(`${local.file}.lock`, { force: true }));
    git("init", "-b", "main");
    commit(1);
    expect(await inCi(local.push)).toBe("0 published 1");
    commit(2);
    expect(await inCi(local.push)).toBe("0 published 2");
    git("checkout", "HEAD~");
    expect(await inCi(local.push)).toBe("1 conflict 2");
    git("checkout", "main");
    await world.project.api.ok("POST", at("/rollback"), { version: 1 });
    expect(await inCi(local.push)).toBe("1 conflict 3");
    expect([await local.pull(), local.text()]).toEqual(["0 pulled 3", edition(1)]);
  });

  test("an invalid file, a missing token and a project key are errors, and publish nothing", async () => {
    const local = checkout("id: [");
    await expect(local.push()).rejects.toMatchObject({ code: "invalid_file" });
    local.write(PAWPRINT);
    await expect(local.push("--project", "Nowhere")).rejects.toThrow(world.project.id);
    vi.stubEnv("PAWLY_USER_TOKEN", "");
    await expect(local.push()).rejects.toMatchObject({ code: "missing_token" });
    vi.stubEnv("PAWLY_USER_TOKEN", world.project.apiKey);
    const exitCode = await new Promise((resolve) =>
      execFile(process.execPath, [join(ROOT, "sdk/dist/cli.js"), "push", local.file], (error) =>
        resolve(error?.code),
      ),
    );
    expect([exitCode, (await read()).version]).toEqual([2, 0]);
  });
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { AuditService, parsePawprint, Pawly, PolicyService, SkillService } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { LOOPBACK_ALLOWED } from "../support/notifications.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { startProcess } from "../support/processes.ts";
import { hostedWorld, refund } from "../support/skills.ts";
import { scratchFolder } from "../support/storage.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);
const COUNT = 1_500;

/** Pawlys with the same settings, as a web server makes them. */
function sameSettings() {
  const cloud = { spoolDir: scratchFolder() };
  return (options = {}) => cloudAgent(world.project, { cloud, ...options });
}

test.each([
  ["cloud policy", "path, { skills: SkillService.local(own), policy: PolicyService.cloud() }"],
  ["cloud audit", "path, { skills: SkillService.local(own), audit: AuditService.cloud() }"],
  [
    "a managed agent and cloud skills",
    `{ managed: "${AGENT}" }, { skills: SkillService.cloud({ skills: own }), policy: PolicyService.cloud() }`,
  ],
])("thousands of Pawlys with %s, never closed, hold nothing each", async (_what, parameters) => {
  const { url, apiKey } = world.project;
  await world.project.publish(AGENT, PAWPRINT);
  const path = join(scratchFolder(), "pawprint.yaml");
  writeFileSync(path, PAWPRINT);
  const script = `import { AuditService, Pawly, PolicyService, SkillService } from "pawly";
    import { readdirSync } from "node:fs";
    const path = process.argv[1];
    async function request(n) {
      const own = { safe_reply: () => n };
      const { result, error } = await new Pawly(${parameters}).execute({ capability: "safe_reply" });
      if (result !== n) throw new Error(error?.message ?? "Another Pawly's skill ran.");
    }
    async function serve() {
      for (let n = 0; n < ${COUNT}; n += 100) await Promise.all(Array.from({ length: 100 }, (_, i) => request(n + i)));
      await new Promise((resolve) => setTimeout(resolve, 100));
      gc();
      return { bytes: process.memoryUsage().heapUsed, files: readdirSync("/dev/fd").length };
    }
    console.log(JSON.stringify([await serve(), await serve()]));`;
  const env = { PAWLY_API_URL: url, PAWLY_API_KEY: apiKey, PAWLY_SPOOL_DIR: scratchFolder() };
  const server = startProcess(["--expose-gc", "--input-type=module", "-e", script, path], env);
  const [before, after] = JSON.parse(await server.nextLine());
  expect(after.files).toBeLessThan(40);
  expect((after.bytes - before.bytes) / COUNT).toBeLessThan(500);
  expect(await server.exited).toBe(0);
  const completed = { projectId: world.project.id, status: "completed" };
  expect(await world.platform.db.prisma.action.count({ where: completed })).toBe(2 * COUNT);
});

test("closing one Pawly ends its own waits and work, and no other's", async () => {
  const make = sameSettings();
  const [closing, staying] = [make(), make()];
  const [ended, waiting] = [closing, staying].map(({ pawly }, n) =>
    pawly.execute({ ...REFUND, args: { ...REFUND.args, n }, waitMs: 50_000 }),
  );
  const working = closing.pawly.work();
  await expect.poll(world.project.reviews).toHaveLength(2);
  await closing.pawly.close();
  expect(await working).toBe(0);
  const { status, actionId } = await ended;
  expect(status).toBe("needs_review");

  const [other] = (await world.project.reviews()).filter(({ action_id }) => action_id !== actionId);
  await world.project.approve(other.action_id);
  expect((await waiting).status).toBe("completed");
  await staying.pawly.close();
  expect((await make().pawly.execute(REPLY)).status).toBe("completed");
});

test("closing one Pawly delivers its records, though others keep the connection", async () => {
  const make = sameSettings();
  make();
  const { pawly } = make();
  const { actionId } = await pawly.execute({ capability: "lookup_order" });
  await pawly.close();
  expect(await world.project.status(actionId)).toBe("completed");
});

test("a later request resumes a call that holds a secret", async () => {
  const make = sameSettings();
  const args = { ...REFUND.args, password: "q8Zk3Lm9Xw2Rb7Yn" };
  const { actionId } = await make().pawly.execute({ ...REFUND, args });
  await world.project.approve(actionId);
  const { pawly, runs } = make();
  expect((await pawly.resume(actionId)).status).toBe("completed");
  expect(runs).toMatchObject([{ args }]);
});

test("each Pawly keeps its own Pawprint", async () => {
  const make = sameSettings();
  const strict = make({ pawprint: `id: ${AGENT}\nboundaries: { never: [safe_reply] }` }).pawly;
  const results = await Promise.all(
    [make().pawly, strict, make().pawly].map((pawly) => pawly.execute(REPLY)),
  );
  expect(results.map(({ status }) => status)).toEqual(["completed", "blocked", "completed"]);
});

test("each Pawly's own skills reach the catalog, and a hosted call outlasts another's closing", async () => {
  const { apiKey } = await hostedWorld(world.project);
  const cloud = { apiKey, apiUrl: world.project.url, spoolDir: scratchFolder() };
  const [first, second] = ["print_label", "weigh_parcel"].map(
    (name) =>
      new Pawly(parsePawprint(`id: ${AGENT}\ndefault: auto`), {
        skills: SkillService.cloud({ ...cloud, skills: { [name]: () => name } }),
        policy: PolicyService.cloud(),
      }),
  );
  const waiting = second.execute(refund(40, { waitMs: 50_000 }));
  await expect.poll(world.project.reviews).toHaveLength(1);
  await first.close();
  await world.project.approve((await world.project.reviews())[0].action_id);
  expect((await waiting).status).toBe("completed");
  await second.close();
  const { items } = await world.project.api.ok("GET", `${world.project.path}/skills`);
  expect(items.map(({ name }) => name).sort()).toEqual(["print_label", "refund_order", "weigh_parcel"]);
});

test("an audit file's keys don't get in the way of reporting or importing its events", async () => {
  const { api, path, url, apiKey } = world.project;
  const folder = scratchFolder();
  const [reported, imported] = [join(folder, "reported.jsonl"), join(folder, "imported.jsonl")];
  const ids = [];
  for (const audit of [
    AuditService.cloud({ apiKey, apiUrl: url, spoolDir: folder, localPath: reported }),
    AuditService.local(imported),
  ]) {
    const { pawly } = cloudAgent(world.project, { policy: PolicyService.local(), audit });
    ids.push((await pawly.execute({ ...REPLY, idempotencyKey: "k" })).actionId);
  }
  await api.ok("POST", `${path}/imports?name=audit.jsonl`, readFileSync(imported, "utf8"));
  for (const id of ids) expect(await world.project.status(id)).toBe("completed");
});

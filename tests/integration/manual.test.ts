// The manual's code, taken from its Markdown, run against a real console.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { useConsole } from "../support/console.ts";
import { readPage } from "../support/markdown.ts";
import { startReceiver } from "../support/receiver.ts";
import { userFolder } from "../support/user-folder.ts";

const world = useConsole();
const QUICK_START = "docs/quick-start.md";

/** A folder with each block of the page that begins with its file's name. */
function folderOf(page) {
  const folder = userFolder(world.project);
  for (const { language, code } of readPage(page).blocks) {
    if (language === "sh" || language === "console") continue;
    const file = join(folder.path, /^(?:#|\/\/) (\S+)\n/.exec(code)![1]);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, code);
  }
  return folder;
}

/** Each command of the page's transcripts, and what it prints. There, `…` stands for any text within a line. */
function transcriptOf(page) {
  const blocks = readPage(page).blocks.filter(({ language }) => language === "console");
  return blocks
    .flatMap(({ code }) => code.split(/^\$ /m).slice(1))
    .map((step) => {
      const [command, ...lines] = step.replaceAll("http://127.0.0.1:3000", world.project.url).split("\n");
      const pattern = lines
        .join("\n")
        .replace(/[^\w\s…]/g, "\\$&")
        .replaceAll("…", ".*");
      return { command, output: new RegExp(`^${pattern}$`) };
    });
}

test.each([
  { page: "README.md", commands: 1, approvals: 1 },
  { page: QUICK_START, commands: 5, approvals: 1 },
  { page: "docs/coming-from-python.md", commands: 1, approvals: 0 },
  { page: "sdk/README.md", commands: 2, approvals: 0 },
])("$page prints what it says", async ({ page, ...expected }) => {
  const folder = folderOf(page);
  const seen = { commands: 0, approvals: 0 };
  for (const { command, output } of transcriptOf(page)) {
    let ended;
    void folder.run(command).then((result) => (ended = result));
    await expect
      .poll(async () => {
        for (const { action_id } of await world.project.reviews()) {
          await world.project.approve(action_id);
          seen.approvals++;
        }
        return ended;
      })
      .toBeDefined();
    expect(ended, command).toEqual({ code: 0, output: expect.stringMatching(output) });
    seen.commands++;
  }
  expect(seen).toEqual(expected);
});

test("the quick start's refund survives Ctrl+C while it waits", async () => {
  const folder = folderOf(QUICK_START);
  const first = folder.start("node refund.mjs ticket-3 42");
  const actionId = (await first.nextLine()).split("/").at(-1)!;
  await first.kill("SIGINT");
  await world.project.approve(actionId, { args: { amount: 30 } });
  expect((await folder.run("node refund.mjs ticket-3 42")).output).toBe(
    "Paying 30\ncompleted { refunded: 30 }\n",
  );
});

test("each mistake in the quick start's table gives its message, and pays nothing", async () => {
  const messages = [...readPage(QUICK_START).prose.matchAll(/^\| `(.+?)`/gm)].map(([, message]) => message);
  const folder = folderOf(QUICK_START);
  const refund = async (env = {}, amount = 15) =>
    (await folder.run(`node refund.mjs t ${amount}`, env)).output;
  const pawprint = join(folder.path, "worker.yaml");
  const source = readFileSync(pawprint, "utf8");
  const down = await startReceiver();
  onTestFinished(down.stop);
  down.answerWith(502);

  const unreachable = refund({ PAWLY_API_URL: new URL(down.url).origin });
  const noKey = await refund({ PAWLY_API_KEY: undefined });
  const cutKey = await refund({ PAWLY_API_KEY: world.project.apiKey.slice(0, 30) });
  const withPath = await refund({ PAWLY_API_URL: `${world.project.url}/v1` });
  expect(await refund()).toContain("Paying 15");
  const reused = await refund({}, 16);
  await unreachable;
  await world.project.publish("another", "id: another");
  writeFileSync(pawprint, source.replace(/^id: .*/m, "id: newcomer"));
  const newAgent = await refund();
  writeFileSync(pawprint, source.replace("ask_first", "ask_frist"));
  const typo = await refund();
  rmSync(pawprint);

  const outputs = [noKey, cutKey, newAgent, await unreachable, withPath, await refund(), typo, reused];
  expect(outputs).toEqual(messages.map((message) => expect.stringContaining(message)));
  expect(outputs.join()).not.toContain("Paying");
});

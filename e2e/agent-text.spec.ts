import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures.ts";
import { requests, section, visit } from "./support/pages.ts";

const EMOJI = "👩‍👩‍👧 ❤️ 1️⃣ 👍🏽 🇳🇴";
const HIDDEN = /[\0\u200B\u202E\uFFFD\u{E0041}\p{Cs}]/u;

async function rawArguments(page: Page) {
  await section(page, "Arguments").getByRole("button", { name: "Raw JSON" }).click();
  return (await section(page, "Arguments").locator("pre").textContent())!;
}

test("odd arguments reach the page unchanged, and nothing in them is hidden or run", async ({
  page,
  project,
}) => {
  const args = {
    file: "report\u202Efdp.exe",
    "na\u200Bme": `a\0b\uD800c\u{E0041} ${EMOJI}`,
    ["__proto__"]: { admin: true },
    markup: `</script><img src="x" onerror="document.title='ran'"> **bold**`,
    reference: "$undefined",
    long: `${"x ".repeat(1_000)}\uDC00`,
    lines: "one\r\ntwo",
    text: "50",
    number: 50,
  };
  const id = await project.ask("send_note", args, { objective: "tidy\u202Eup", runId: "run\uD800" });

  for (const step of ["reviews", "receipts"]) {
    // The page must be right as the server sent it, before any later read could mend it.
    await page.route(/\/v1\/.*(act_|limit=50)/, (route) => route.abort());
    await visit(page, `${project.url}/${step}/${id}`);
    const fields = section(page, "Arguments");
    await expect(fields.locator("mark")).toHaveText([
      "U+202E",
      "U+200B",
      "U+0000",
      "U+D800",
      "U+E0041",
      "U+DC00",
      "U+000D",
    ]);
    for (const shown of [EMOJI, "__proto__admintrue", args.markup, 'text"50"', "number50"]) {
      await expect(fields).toContainText(shown);
    }
    await expect(page.getByRole("main").locator("img")).toHaveCount(0);
    expect(JSON.stringify(JSON.parse(await rawArguments(page)))).toBe(JSON.stringify(args));
    expect(await page.getByRole("main").textContent()).not.toMatch(HIDDEN);
  }
  await visit(page, `${project.url}/receipts`);
  await expect(page.locator("mark").first()).toHaveText("U+202E");
  expect(await page.getByRole("main").textContent()).not.toMatch(HIDDEN);
});

test("masked secrets look like what they are, and imitations don't", async ({ page, project }) => {
  await project.ask("send_note", {
    password: "correct-horse",
    body: "use token=abcd1234efgh5678 today",
    imitation: "[secret:password]",
  });
  await visit(page, `${project.url}/reviews`);
  await expect(section(page, "Arguments").getByRole("definition")).toHaveText([
    "Masked password",
    /^"use token=Unexpected \w+ today"$/,
    '"[secret:password]Literal text"',
  ]);
  await expect(page.getByText("A secret turned up where none is expected: args.body")).toBeVisible();
  expect(await page.content()).not.toMatch(/correct-horse|abcd1234/);
});

test("a megabyte of arguments is shown to its end", async ({ page, project }) => {
  const args = {
    prose: `${"lorem ipsum ".repeat(60_000)}the last words`,
    marks: "a\u200B".repeat(20_000),
    numbers: Array.from({ length: 35_000 }, (_, place) => place),
  };
  await visit(page, `${project.url}/reviews`);
  await project.ask("send_note", args);
  await expect(requests(page)).toHaveCount(1);
  const shown = (await section(page, "Arguments").textContent())!;
  expect([args.prose, "a⟨U+200B⟩".repeat(20_000), "34999"].map((part) => shown.includes(part))).toEqual([
    true,
    true,
    true,
  ]);
  expect(JSON.parse(await rawArguments(page))).toEqual(args);
});

test("a command, SQL, a file and an email each read as what they are, whole and as text", async ({
  page,
  project,
}) => {
  await visit(
    page,
    `${project.url}/reviews/${await project.ask("send_note", {
      command: "make test && echo done\u200B # fine",
      query: "delete from orders where id = 7",
      path: "notes.md",
      content: "# One\n<b>two</b>",
      subject: "Hello",
      body: "Dear **reader**, <a href='/x'>click</a>",
    })}`,
  );
  const fields = section(page, "Arguments");
  await expect(fields.getByRole("term")).toHaveText([
    "commandShell command",
    "querySQL",
    "path",
    "contentFile content",
    "subject",
    "bodyMessage",
  ]);
  await expect(fields.getByRole("definition")).toHaveText([
    "make test && echo doneU+200B # fine",
    "delete from orders where id = 7",
    '"notes.md"',
    "# One↵ <b>two</b>",
    '"Hello"',
    "Dear **reader**, <a href='/x'>click</a>",
  ]);
});

test("a literal placeholder is told from a masked value", async ({ page, project }) => {
  const content = '{\n  "password": "[secret:password]",\n  "new_password": "Zq8vT3kLm9Xw2"\n}';
  const id = await project.ask("write_file", {
    path: "config.json",
    content,
    token: "Xw2Zq8vT3",
    owner: { name: "[personal:name]" },
  });
  for (const step of ["reviews", "receipts"]) {
    await visit(page, `${project.url}/${step}/${id}`);
    const fields = section(page, "Arguments");
    await expect(fields).toContainText('"password": "[secret:password]Literal text"');
    await expect(fields).toContainText('"new_password": "Unexpected password"');
    await expect(fields).toContainText("[personal:name]Literal text");
    await expect(fields).toContainText("tokenMasked token");
    await expect(page.getByRole("main")).toContainText("may overwrite a real one");
    await expect(section(page, "Why it stopped")).toContainText("literal placeholder in args.content");
  }
});

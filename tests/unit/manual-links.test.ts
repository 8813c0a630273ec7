import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { SDK_PATH } from "@/lib/platform/release.ts";
import { readPage } from "../support/markdown.ts";
import { ROOT } from "../support/storage.ts";

const pagesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md") && !name.includes("node_modules"))
    .map((name) => posix.join(folder, name.replaceAll("\\", "/")));
const docs = pagesIn("docs");
const pages = ["README.md", "CHANGELOG.md", "sdk/README.md", ...docs, ...pagesIn("examples")];

function linksOf(page) {
  const prose = readPage(page).prose.replace(/`[^`\n]*`/g, "");
  return [...prose.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? posix.join(posix.dirname(page), path) : page,
    anchor,
  }));
}

/** As GitHub makes them. */
function anchorsOf(page) {
  return [...readPage(page).prose.matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

test("every relative link and anchor resolves", () => {
  const links = pages.flatMap((page) => linksOf(page).map((link) => ({ page, ...link })));
  expect(links.filter(({ anchor }) => anchor).length).toBeGreaterThan(50);
  const broken = links.filter(
    ({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("the README leads to every page", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  expect(docs.filter((page) => !linked.includes(page))).toEqual([]);
});

test("the SDK's README links to no file, since the tarball has none of the manual", () => {
  expect(linksOf("sdk/README.md").filter(({ file }) => file !== "sdk/README.md")).toEqual([]);
});

test("every install command names the tarball that the console serves", () => {
  const code = pages.flatMap((page) => readPage(page).blocks.map((block) => block.code)).join("");
  expect(new Set(code.match(/\/sdk\/pawly-\S+\.tgz/g))).toEqual(new Set([SDK_PATH]));
});

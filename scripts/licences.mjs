import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function manifestIn(folder) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** For a bundle in `outdir` that carries the code of the packages in `folders`. */
export function writeLicences(outdir, folders) {
  const notices = [...folders].sort().map(noticeOf);
  writeFileSync(join(outdir, "THIRD-PARTY-LICENSES.txt"), notices.join("\n\n"));
}

function noticeOf(folder) {
  const { name, version, license } = manifestIn(folder);
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name} ${version}\n\n${file ? readFileSync(join(folder, file), "utf8") : `Licence: ${license}\n`}`;
}

/** The folders of these packages, as Node finds them from `from`, and of all that they depend on. */
export function withDependencies(from, names, found = new Set()) {
  for (const name of names) {
    let above = from;
    while (!existsSync(join(above, "node_modules", name)) && above !== dirname(above)) above = dirname(above);
    const folder = join(above, "node_modules", name);
    if (!found.has(folder))
      withDependencies(folder, Object.keys(manifestIn(folder).dependencies ?? {}), found.add(folder));
  }
  return found;
}

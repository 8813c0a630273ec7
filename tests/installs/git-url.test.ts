import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { SDK_PATH } from "@/lib/platform/release.ts";
import { ROOT } from "../support/storage.ts";
import { mainJob, pageAt, setUp } from "./main-job.ts";
import { emptyFolder, projectWith, run, startInstalled } from "./user.ts";

/** The source files as they are now, committed or not, and whether or not they are in a repository. */
async function repositoryOfSources() {
  const folder = emptyFolder();
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_DIR: folder, GIT_WORK_TREE: ROOT };
  await run(folder, ["git", "init", "--bare"]);
  await run(ROOT, ["git", "add", "--all"], env);
  await run(
    ROOT,
    ["git", "-c", "user.name=Tests", "-c", "user.email=tests@example.com", "commit", "-qm", "All"],
    env,
  );
  return `git+${pathToFileURL(folder)}`;
}

// npm removes the folder that it builds in, so this also shows that the package needs no path of the build.
test("the console from a git URL serves its pages and does the main job", async () => {
  const folder = await projectWith(await repositoryOfSources());
  const { link, url } = await startInstalled(folder);
  expect(await pageAt(link)).toContain("Password");
  await mainJob(await setUp(link), url + SDK_PATH);
  expect(existsSync(join(folder, ".pawly", "database"))).toBe(true);
});

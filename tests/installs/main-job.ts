import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { apiClient, OWNER, projectClient, type TestProject } from "../support/api.ts";
import { PAWPRINT } from "../support/pawprint.ts";
import { ROOT } from "../support/storage.ts";
import { projectWith, run, runSlow } from "./user.ts";

const NAMES = "{ AuditService, parsePawprint, Pawly, PolicyService, SkillService }";
const COMPILER = { module: "nodenext", target: "es2022", strict: true, skipLibCheck: false, types: [] };

const KINDS = {
  ESM: { type: "module", file: "agent.js", head: `import ${NAMES} from "pawly";` },
  CommonJS: { type: "commonjs", file: "agent.js", head: `const ${NAMES} = require("pawly");` },
  TypeScript: {
    type: "module",
    file: "agent.ts",
    head: `import ${NAMES} from "pawly";\n// @ts-expect-error The types are not \`any\`.\nvoid Pawly.missing;`,
  },
};
export const PROJECT_KINDS = Object.keys(KINDS);

const AGENT = `
const pawly = new Pawly(parsePawprint(${JSON.stringify(PAWPRINT)}), {
  skills: SkillService.local({ issue_refund: ({ amount }) => (console.log("refunding"), { refunded: amount }) }),
  policy: PolicyService.cloud(),
  audit: AuditService.cloud(),
});
async function main() {
  const call = { capability: "issue_refund", args: { amount: 42 }, idempotencyKey: crypto.randomUUID() };
  const { status, actionId } = await pawly.execute(call);
  console.log(status);
  console.log((await pawly.resume(String(actionId), { waitMs: 60_000 })).status);
  console.log((await pawly.execute(call)).status);
  await pawly.close();
}
void main();`;

export async function setUp(link: URL) {
  const setup_token = link.searchParams.get("token");
  const made = await apiClient(link.origin).ok("POST", "/v1/setup", {
    setup_token,
    ...OWNER,
    project: "Shop",
  });
  return projectClient(link.origin, made.user_token, made.project_id, made.api_key);
}

/** Installs the SDK in a new project, whose agent asks for a refund twice. It is approved, and runs once. */
export async function mainJob(project: TestProject, sdk: string, kind = "ESM") {
  const { type, file, head } = KINDS[kind];
  const folder = await projectWith(sdk, { type });
  const installed = readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith("."));
  expect(installed).toEqual(["jiti", "pawly", "re2js"]);
  writeFileSync(join(folder, file), head + AGENT);
  if (file.endsWith(".ts")) {
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions: COMPILER }));
    await runSlow(folder, [process.execPath, join(ROOT, "node_modules/typescript/bin/tsc")]);
  }

  const env = {
    PAWLY_API_URL: project.url,
    PAWLY_API_KEY: project.apiKey,
    PAWLY_SPOOL_DIR: join(folder, "spool"),
  };
  const approve = async () => {
    await expect.poll(project.reviews).toHaveLength(1);
    const [{ action_id }] = await project.reviews();
    await project.approve(action_id);
    return action_id;
  };
  const [printed, id] = await Promise.all([run(folder, [process.execPath, "agent.js"], env), approve()]);
  expect(printed).toBe("needs_review\nrefunding\ncompleted\ncompleted\n");
  expect(await project.receipt(id)).toMatchObject({
    status: "completed",
    outcome: { result: { refunded: 42 } },
    approvals: [{ by: { name: OWNER.email } }],
  });
  return id;
}

/** The page's text, once all that it loads has been served too. */
export async function pageAt(url: string | URL) {
  const response = await fetch(url);
  const html = await response.text();
  const assets = new Set(html.match(/\/_next\/static\/[^"\\]+/g));
  expect([response.status, assets.size > 0]).toEqual([200, true]);
  for (const path of assets) expect((await fetch(new URL(path, url), { method: "HEAD" })).status).toBe(200);
  return html;
}

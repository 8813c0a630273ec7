// Puts one of every kind of thing into a console, through its API and the SDK.
import { publicScope } from "@/lib/access/user-scopes.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { signInWithSso } from "@/lib/teams/single-sign-on.ts";
import { AuditService, parsePawprint, Pawly, PolicyService, SkillService } from "@/sdk/src/index.ts";
import { apiClient, OWNER, type TestProject } from "../support/api.ts";
import { filed, sent } from "../support/python.ts";

const AGENT = "shop-agent";
const CREDENTIAL = "the-hosted-skills-credential";
const ODD_TEXT = 'cracked jar 退款 \0 \ud800 "quoted" \\ \r\n';

// Its requests stay open for a century, so that no test depends on the date.
const PAWPRINT = `id: ${AGENT}
review: { expires_after: 36500d }
capabilities: [reply, fail, refund, hurry, erase_all, ship_order]
boundaries:
  auto: [reply, fail, ship_order]
  ask_first: [{ capability: refund, reviewers: finance }, { capability: hurry, expires_after: 1ms }]
  never: [erase_all]
limits:
  - { name: replies, capability: reply, sum: args.words, max: 100 }
  - { name: tries, capability: fail, max: 1, count_failed: false }
`;

export async function addPeople({ api, url, id }: TestProject) {
  const people = [{ ...OWNER, role: "owner" }];
  const ids = {};
  for (const role of ["admin", "developer", "reviewer", "viewer", "removed"]) {
    const person = { email: `${role}@example.com`, password: `the password of the ${role}`, role };
    const access = { role: role === "removed" ? "viewer" : role, projects: role === "viewer" ? [id] : "all" };
    const { link } = await api.ok("POST", "/v1/invitations", { email: person.email, ...access });
    const token = new URL(link).searchParams.get("token");
    const joining = { token, password: person.password, issue_user_token: true };
    const { user_token } = await apiClient(url).ok("POST", "/v1/join", joining);
    ids[role] = (await apiClient(url, user_token).ok("GET", "/v1/account")).id;
    if (role !== "removed") people.push({ ...person, token: user_token });
  }
  await api.ok("DELETE", `/v1/people/${ids.removed}`);
  await api.ok("POST", "/v1/invitations", { email: "invited@example.com", role: "viewer", projects: "all" });
  const owner = await api.ok("GET", "/v1/account");
  await api.ok("POST", "/v1/groups", { name: "finance", members: [owner.id] });
  await api.ok("POST", "/v1/groups", { name: "support", members: [ids.reviewer] });
  return people;
}

/** Someone who has no password, and is known by their provider's subject. */
export async function addIdentity(platform: Platform, { api }: TestProject) {
  const [email, identity] = ["sso@example.com", { iss: "https://sso.example.com", sub: "subject-1" }];
  await api.ok("POST", "/v1/invitations", { email, role: "reviewer", projects: "all" });
  const claims = { ...identity, email, email_verified: true };
  await signInWithSso(publicScope(platform, "127.0.0.1"), { claims, userAgent: "Fixture" });
  return identity;
}

export async function addSettings({ api, path, publish, url, apiKey }: TestProject, receiver: string) {
  const add = (what, body) => api.ok("POST", `${path}/${what}`, body);
  await publish(AGENT, `id: ${AGENT}\n`);
  await publish(AGENT, PAWPRINT);
  await api.ok("PUT", `${path}/pawprints/${AGENT}/draft`, {
    source: `${PAWPRINT}# Unfinished`,
    base_version: 2,
  });
  await add("pawprints/accepted-agent/accept", {});
  await apiClient(url, apiKey).send("POST", "/v1/agent/watch", { agent: "waiting-agent", actions: {} });
  await api.ok("PUT", `${path}/pauses`, { paused: true, agent: "paused-agent" });
  await api.ok("PUT", `${path}/retention`, { days: 36_500 });
  await add("searches", { name: "Refunds", q: "capability:refund", shared: true });
  await add("searches", { name: "Mine", q: "status:failed" });
  await api.ok("POST", "/v1/projects", { name: "Empty" });

  const pinned = await add("keys", { name: "Pinned", agent: AGENT });
  const revoked = await add("keys", { name: "Revoked" });
  await api.ok("DELETE", `${path}/keys/${revoked.id}`);
  const slack = await add("channels", { kind: "slack", name: "Slack", url: receiver });
  const webhook = await add("channels", { kind: "webhook", name: "Webhook", url: receiver });
  const request = { method: "POST", url: new URL("/ship", receiver).href };
  const definition = { name: "ship_order", description: "Ship an order", request, auth: { type: "bearer" } };
  const skill = await add("skills", { definition, credential: CREDENTIAL });
  return {
    keys: { pinned: pinned.api_key, revoked: revoked.api_key },
    slack: { id: slack.id, url: receiver },
    webhook: { id: webhook.id, signing_secret: webhook.signing_secret },
    skill: { id: skill.id, credential: CREDENTIAL },
  };
}

/** The id of an action in each status, and of some that have more of a story. */
export async function addActions(project: TestProject, spoolDir: string, { skill, keys }) {
  const { api, path, url, apiKey } = project;
  const cloud = { apiKey, apiUrl: url, spoolDir };
  const skills = SkillService.local({
    reply: { run: () => ({ sent: true }), undo: () => {} },
    refund: ({ amount }) => ({ refunded: amount }),
    hurry: () => {},
    erase_all: () => {},
    fail: () => Promise.reject(new Error("The shop is closed")),
  });
  const services = { skills, policy: PolicyService.cloud(cloud), audit: AuditService.cloud(cloud) };
  const pawly = new Pawly(parsePawprint(PAWPRINT), services);
  const call = async (capability, args = {}, more = {}) =>
    (await pawly.execute({ capability, args, ...more })).actionId;
  const asAgent = (at, body) => apiClient(url, keys.pinned).ok("POST", at, body);
  const start = async (action_id, executor, lease_ms) => {
    const request = { executor, call: { capability: "reply", args: { words: 1, action_id } } };
    const proposal = { op: "propose", action_id, token: "t".repeat(16), request, lease_ms };
    await asAgent("/v1/agent/commands", { agent: AGENT, commands: [proposal] });
    return action_id;
  };

  const once = { capability: "reply", args: { words: 90, text: ODD_TEXT }, idempotencyKey: "once" };
  const ids = {
    completed: (await pawly.execute(once)).actionId,
    failed: await call("fail"),
    blocked: await call("erase_all"),
    simulated: await call("reply", { words: 2 }, { constraints: { simulate: true } }),
    unsupported_goal: (await pawly.achieve({ objective: "Paint the zebra" })).actionId,
    expired: await call("hurry"),
    in_doubt: await start("act_in_doubt", "skill", 1_000),
    running: await start("act_running", "skill", 600_000),
    released: await start("act_released", "hook", 600_000),
    erased: await call("reply", { words: 1, text: "forgettable" }),
  };
  for (const [index, name] of ["pending", "approved", "rejected", "cancelled", "edited"].entries())
    ids[name] = await call(
      "refund",
      { amount: 10 + index },
      { runId: "a-run", onBehalfOf: "asker@example.com" },
    );
  await api.ok("POST", `${path}/reviews/${ids.pending}/comments`, { text: "Waiting for a photo" });
  await project.approve(ids.approved, { grant: { condition: "args.amount == 11" } });
  await project.reject(ids.rejected, "Not ours");
  await pawly.cancel(ids.cancelled);
  await project.approve(ids.edited, { args: { amount: 5 }, note: "Half is fair" });
  await pawly.resume(ids.edited);
  await pawly
    .session(async () => {
      ids.undone = await call("reply", { words: 3 });
      throw new Error("Undo it");
    })
    .catch(() => {});
  await pawly.close();

  await asAgent(`/v1/skills/${skill.id}:call`, { skill_id: skill.id, input: {}, context: {} });
  await asAgent("/v1/actions:ingest", sent({ agent_id: AGENT }));
  await api.ok("POST", `${path}/imports?name=audit.jsonl`, `${filed(sent())}\n`);
  await api.ok("DELETE", `${path}/receipts/${ids.erased}/content`);
  return { agent: AGENT, pawprint: PAWPRINT, once, ids };
}

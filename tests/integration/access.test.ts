// Promise 6, and who may do what. The checks are generated from the list of endpoints, so a new one fails here
// until it is added to WHO_MAY.
import { beforeAll, describe, expect, test } from "vitest";
import { ROLES } from "@/lib/access/permissions.ts";
import { issueToken } from "@/lib/access/user-tokens.ts";
import { openLedger } from "@/lib/ledger/head.ts";
import { ENDPOINTS } from "@/server/api/index.ts";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { addProject, apiClient } from "../support/api.ts";
import { addMember, useConsole } from "../support/console.ts";
import { idleChannel } from "../support/notifications.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { invite } from "../support/team.ts";

const ADMINS = ["admin", "owner"];
const DEVELOPERS = ["developer", ...ADMINS];
const REVIEWERS = ["reviewer", ...ADMINS];
const P = "/v1/projects/{project_id}";

const WHO_MAY = {
  "GET /healthz": "anyone",
  "GET /v1/openapi.json": "anyone",
  "POST /v1/setup": "anyone",
  "POST /v1/agent/commands": "key",
  "POST /v1/agent/watch": "key",
  "POST /v1/agent/work": "key",
  "POST /v1/actions:ingest": "key",
  "POST /v1/agent/skills/report": "key",
  "POST /v1/agent/skills/list": "key",
  "POST /v1/agent/skills/pass": "key",
  "POST /v1/skills/{skill_id}:call": "key",
  "GET /v1/sessions": ROLES,
  "DELETE /v1/sessions/{session_id}": ROLES,
  "GET /v1/tokens": ROLES,
  "POST /v1/tokens": ROLES,
  "DELETE /v1/tokens/{token_id}": ROLES,
  "GET /v1/account": ROLES,
  "PUT /v1/account/password": ROLES,
  "POST /v1/forgot-password": "anyone",
  "POST /v1/reset-password": "anyone",
  "POST /v1/join/preview": "anyone",
  "POST /v1/join": "anyone",
  "GET /v1/people": ADMINS,
  "PATCH /v1/people/{user_id}": ADMINS,
  "DELETE /v1/people/{user_id}": ADMINS,
  "GET /v1/invitations": ADMINS,
  "POST /v1/invitations": ADMINS,
  "DELETE /v1/invitations/{invitation_id}": ADMINS,
  "GET /v1/groups": ADMINS,
  "POST /v1/groups": ADMINS,
  "PATCH /v1/groups/{group_id}": ADMINS,
  "DELETE /v1/groups/{group_id}": ADMINS,
  "GET /v1/activity": ADMINS,
  "GET /v1/changes": ROLES,
  "GET /v1/projects": ROLES,
  "POST /v1/projects": ADMINS,
  "POST /v1/demo": ADMINS,
  [`PATCH ${P}`]: ADMINS,
  [`GET ${P}/pawprints`]: ROLES,
  [`GET ${P}/waiting-agents`]: ROLES,
  [`DELETE ${P}/waiting-agents/{agent}`]: DEVELOPERS,
  [`POST ${P}/pawprints/{agent}/accept`]: DEVELOPERS,
  [`GET ${P}/pawprints/{agent}`]: ROLES,
  [`PUT ${P}/pawprints/{agent}`]: DEVELOPERS,
  [`PUT ${P}/pawprints/{agent}/draft`]: DEVELOPERS,
  [`POST ${P}/pawprints/{agent}/rollback`]: DEVELOPERS,
  [`GET ${P}/pawprints/{agent}/versions`]: ROLES,
  [`GET ${P}/pawprints/{agent}/versions/{version}`]: ROLES,
  [`GET ${P}/pawprints/{agent}/files/{hash}`]: ROLES,
  [`POST ${P}/pawprints/{agent}/check`]: ROLES,
  [`POST ${P}/pawprints/{agent}/try`]: ROLES,
  [`DELETE ${P}/pawprints/{agent}/draft`]: DEVELOPERS,
  [`POST ${P}/pawprints/{agent}/backtest`]: ROLES,
  [`POST ${P}/pawprints/{agent}/backtest/stream`]: ROLES,
  [`POST ${P}/pawprints/{agent}/suggestions`]: ROLES,
  [`POST ${P}/pawprints/{agent}/suggestions/stream`]: ROLES,
  [`GET ${P}/keys`]: DEVELOPERS,
  [`POST ${P}/keys`]: DEVELOPERS,
  [`POST ${P}/keys/{key_id}/rotate`]: DEVELOPERS,
  [`DELETE ${P}/keys/{key_id}`]: DEVELOPERS,
  [`GET ${P}/channels`]: DEVELOPERS,
  [`POST ${P}/channels`]: DEVELOPERS,
  [`PATCH ${P}/channels/{channel_id}`]: DEVELOPERS,
  [`DELETE ${P}/channels/{channel_id}`]: DEVELOPERS,
  [`POST ${P}/channels/{channel_id}/rotate`]: DEVELOPERS,
  [`POST ${P}/channels/{channel_id}/test`]: DEVELOPERS,
  [`GET ${P}/deliveries`]: DEVELOPERS,
  [`POST ${P}/deliveries/{delivery_id}/retry`]: DEVELOPERS,
  [`GET ${P}/skills`]: ROLES,
  [`POST ${P}/skills`]: DEVELOPERS,
  [`GET ${P}/skills/{skill_id}`]: ROLES,
  [`PUT ${P}/skills/{skill_id}`]: DEVELOPERS,
  [`DELETE ${P}/skills/{skill_id}`]: DEVELOPERS,
  [`POST ${P}/skills/{skill_id}/acknowledge`]: DEVELOPERS,
  [`POST ${P}/skills/{skill_id}/test`]: DEVELOPERS,
  [`POST ${P}/skills:test`]: DEVELOPERS,
  [`POST ${P}/skills:import-openapi`]: DEVELOPERS,
  [`POST ${P}/skills:import-files`]: DEVELOPERS,
  [`GET ${P}/marketplace`]: ROLES,
  [`GET ${P}/reviews`]: ROLES,
  [`GET ${P}/reviews/{action_id}`]: ROLES,
  [`POST ${P}/reviews/{action_id}/decision`]: REVIEWERS,
  [`POST ${P}/reviews/{action_id}/settlement`]: REVIEWERS,
  [`POST ${P}/reviews/{action_id}/comments`]: REVIEWERS,
  [`PUT ${P}/reviews/{action_id}/presence`]: ROLES,
  [`POST ${P}/decisions`]: REVIEWERS,
  [`GET ${P}/queue`]: ROLES,
  [`GET ${P}/grants`]: ROLES,
  [`DELETE ${P}/grants/{grant_id}`]: REVIEWERS,
  [`GET ${P}/pauses`]: ROLES,
  [`PUT ${P}/pauses`]: ["reviewer", ...DEVELOPERS],
  [`GET ${P}/overview`]: ROLES,
  [`GET ${P}/receipts`]: ROLES,
  [`GET ${P}/receipts/histogram`]: ROLES,
  [`GET ${P}/receipts/export`]: ROLES,
  [`GET ${P}/receipts/values`]: ROLES,
  [`GET ${P}/searches`]: ROLES,
  [`POST ${P}/searches`]: ROLES,
  [`DELETE ${P}/searches/{search_id}`]: ROLES,
  [`GET ${P}/receipts/{action_id}`]: ROLES,
  [`GET ${P}/receipts/{action_id}/proof`]: ROLES,
  [`DELETE ${P}/receipts/{action_id}/content`]: ADMINS,
  [`POST ${P}/imports`]: DEVELOPERS,
  [`GET ${P}/ledger`]: ROLES,
  [`GET ${P}/ledger/export`]: ROLES,
  [`GET ${P}/ledger/checkpoint`]: ROLES,
  [`GET ${P}/ledger/checkpoints`]: ROLES,
  [`GET ${P}/ledger/consistency`]: ROLES,
  "GET /v1/activity/export": ADMINS,
  [`GET ${P}/retention`]: ROLES,
  [`PUT ${P}/retention`]: ADMINS,
  [`GET ${P}/retention/preview`]: ADMINS,
};

const SKILL = { name: "ping", request: { method: "GET", url: "https://service.invalid/ping" } };

/** Valid, so that a request is refused for whose ids it names and not for its form. */
const BODIES = {
  [`PUT ${P}/skills/{skill_id}`]: { revision: 1, definition: SKILL },
  [`POST ${P}/skills/{skill_id}/acknowledge`]: { revision: 1 },
  [`POST ${P}/skills/{skill_id}/test`]: { agent: "unpublished" },
  [`POST ${P}/reviews/{action_id}/decision`]: { decision: "approve" },
  [`POST ${P}/reviews/{action_id}/settlement`]: { happened: true },
  [`POST ${P}/reviews/{action_id}/comments`]: { text: "Hello" },
};

const world = useConsole();
const cases = ENDPOINTS.map((endpoint) => ({ ...endpoint, name: `${endpoint.method} ${endpoint.path}` }));
const forPeople = cases.filter(({ name }) => Array.isArray(WHO_MAY[name]));

async function statusOf({ method, path, name }, token, ids = {}) {
  const known = { project_id: world.project.id, ...ids };
  const response = await fetch(
    world.project.url + path.replaceAll(/\{(\w+)\}/g, (_, part) => known[part] ?? "missing"),
    {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: BODIES[name] && JSON.stringify(BODIES[name]),
    },
  );
  await response.body.cancel();
  return response.status;
}

test("every endpoint is in the table", () => {
  expect(cases.map(({ name }) => name).sort()).toEqual(Object.keys(WHO_MAY).sort());
});

describe.each(forPeople)("$name", (endpoint) => {
  test("takes only its roles: no project key, no wrong token and nobody", async () => {
    for (const role of ROLES) {
      const status = await statusOf(endpoint, (await addMember(world.platform, world.project, role)).token);
      if (WHO_MAY[endpoint.name].includes(role)) expect([200, 400, 404], role).toContain(status);
      else expect(status, role).toBe(403);
    }
    const statuses = await Promise.all(
      [world.project.apiKey, "pawly_user_wrong", undefined].map((token) => statusOf(endpoint, token)),
    );
    expect(statuses).toEqual([403, 401, 401]);
  });
});

describe.each(cases.filter(({ name }) => WHO_MAY[name] === "key"))("$name", (endpoint) => {
  test("takes only a project key", async () => {
    const tokens = [world.project.apiKey, world.project.token, "pawly_key_wrong", undefined];
    expect(await Promise.all(tokens.map((token) => statusOf(endpoint, token)))).toEqual([400, 403, 401, 401]);
  });
});

describe("across projects", () => {
  let outsider;
  beforeAll(async () => {
    const membership = { create: { role: "owner", organisation: { create: { id: "org_other" } } } };
    const user = await world.platform.db.prisma.user.create({
      data: { id: "usr_other", email: "other@example.com", membership },
    });
    await openLedger(world.platform.db, "org_other");
    outsider = (await issueToken(world.platform.db, user.id, "Tests")).user_token;
  });

  async function ownIds() {
    const { project, platform } = world;
    const { actionId } = await cloudAgent(project).pawly.execute(REFUND);
    const { id: userId } = await platform.db.prisma.user.findUniqueOrThrow({
      where: { email: "owner@example.com" },
    });
    const session = await platform.db.prisma.session.create({
      data: { id: `ses_${project.id}`, userId, userAgent: "", expiresAt: new Date(9e12) },
    });
    const other = await cloudAgent(project).pawly.execute({ ...REFUND, args: { other: true } });
    const { grant_made } = await project.approve(other.actionId, { grant: { condition: "has(args.other)" } });
    return {
      action_id: actionId,
      grant_id: grant_made.id,
      ...(await idleChannel(platform, project)),
      key_id: (await project.api.ok("GET", `${project.path}/keys`)).items[0].id,
      token_id: (await project.api.ok("GET", "/v1/tokens")).items[0].id,
      skill_id: (await project.api.ok("POST", `${project.path}/skills`, { definition: SKILL })).id,
      session_id: session.id,
      user_id: userId,
      invitation_id: (await invite(project)).body.id,
      group_id: (await project.api.ok("POST", "/v1/groups", { name: project.id })).id,
      search_id: (await project.api.ok("POST", `${project.path}/searches`, { name: "Mine" })).id,
      agent: AGENT,
    };
  }

  test.each(forPeople.filter(({ path }) => path.includes("{")))(
    "$name hides from another organisation's owner",
    async (endpoint) => {
      expect(await statusOf(endpoint, outsider, await ownIds())).toBe(404);
    },
  );

  test.each(forPeople.filter(({ path }) => /^\/v1\/projects\/.*_id\}.*_id\}/.test(path)))(
    "$name finds nothing under another project's id",
    async (endpoint) => {
      const ids = await ownIds();
      const other = await addProject(world.project);
      expect(await statusOf(endpoint, other.token, { ...ids, project_id: other.id })).toBe(404);
      expect(await statusOf(endpoint, other.token, ids)).not.toBe(404);
    },
  );

  test("lists hold nothing of another project", async () => {
    await ownIds();
    const other = await addProject(world.project);
    expect([await other.reviews(), await other.search(), await other.search("refund")]).toEqual([[], [], []]);
    for (const list of ["projects", "invitations", "groups", "activity"])
      expect((await apiClient(other.url, outsider).ok("GET", `/v1/${list}`)).items).toEqual([]);
  });
});

describe("an agent's key", () => {
  const token = "t".repeat(32);
  const send = async (key, agent, commands) =>
    (await apiClient(world.project.url, key).ok("POST", "/v1/agent/commands", { agent, commands })).replies;

  test("can't read, claim, end or watch an action of another project or agent", async () => {
    const { actionId: action_id } = await cloudAgent(world.project).pawly.execute(REFUND);
    await world.project.approve(action_id);
    const other = await addProject(world.project);
    await other.publish(AGENT, PAWPRINT);
    await world.project.publish("other", "id: other\ndefault: auto");
    const commands = [
      { op: "read", action_id },
      { op: "cancel", action_id },
      { op: "claim", action_id, token, revision: 1 },
      { op: "finish", action_id, token, outcome: { status: "completed" } },
    ];
    for (const [key, agent] of [
      [other.apiKey, AGENT],
      [world.project.apiKey, "other"],
    ]) {
      expect((await send(key, agent, commands)).map(({ error }) => error.code)).toEqual(
        commands.map(() => "unknown_action"),
      );
      const watch = { agent, actions: { [action_id]: 0 }, hold_ms: 0 };
      expect((await apiClient(other.url, key).ok("POST", "/v1/agent/watch", watch)).actions).toEqual([]);
    }
    expect(await world.project.status(action_id)).toBe("approved");
  });

  test("can't claim or finish what nobody approved", async () => {
    await world.project.publish(AGENT, PAWPRINT);
    const { actionId: action_id } = await cloudAgent(world.project).pawly.execute(REFUND);
    const [claim, finish] = await send(world.project.apiKey, AGENT, [
      { op: "claim", action_id, token, revision: 1 },
      { op: "finish", action_id, token, outcome: { status: "completed" } },
    ]);
    expect([claim.granted, finish.error.code]).toEqual([false, "not_claim_holder"]);
    expect(await world.project.status(action_id)).toBe("pending");
  });

  test("can't report an approval, or pass its events off as the console's", async () => {
    await world.project.publish(AGENT, PAWPRINT);
    const { actionId } = await cloudAgent(world.project).pawly.execute(REFUND);
    const {
      timeline: [real],
    } = await world.project.receipt(actionId);
    const by = { id: "usr_1", name: "owner@example.com" };
    const data = { ...real.data, approvals: [{ by, revision: 1, covers: [] }], answer: { by } };
    const forged = { ...real, type: "approved", status: "approved", actor: by, data };
    const replies = await send(world.project.apiKey, AGENT, [
      { op: "report", event: { ...forged, version: 2 } },
      { op: "report", event: { ...forged, action_id: "act_forged" } },
      { op: "claim", action_id: "act_forged", token, revision: 1 },
    ]);
    expect(replies[2].granted).toBe(false);
    expect(await world.project.receipt(actionId)).toMatchObject({ status: "pending", version: 1 });
    const reported = await world.project.receipt("act_forged");
    expect(reported).toMatchObject({ source: "agent", timeline: [{ source: "agent" }] });
    expect(JSON.stringify(reported)).not.toContain(by.name);
  });
});

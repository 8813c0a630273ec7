import { describe, expect, it } from "vitest";
import { whyUngrantable } from "../../src/core/action/grant.ts";
import { lintPawprint } from "../../src/core/pawprint/lint.ts";
import { parsePawprint } from "../../src/core/pawprint/parse.ts";
import { Policy } from "../../src/core/policy/policy.ts";
import { TEMPLATES } from "../../src/core/templates/index.ts";
import { Pawly, SkillService } from "../../src/index.ts";
import { callOf, decide, HOUR, metered, pawprintOf, policyOf } from "./helpers.ts";

const json = JSON.stringify;
const TYPO = "ask_first: [{ capability: issue_refunds, when: args.amount > 20 }]";

/** Each way to restrict `written`, beside each way to let `capability` run. */
function pawprintsFor(written: string, capability: string) {
  const entry = `[{ capability: [other, ${json(written)}], when: args.amount > 20 }]`;
  return [
    `boundaries: { auto: [${json(capability)}], ask_first: ${entry} }`,
    `capabilities: [${json(capability)}]\nboundaries: { auto: "*", never: [${json(written)}] }`,
    `default: auto\nboundaries: { block: ${entry} }`,
    `default: auto\nlimits: [{ name: n, max: 9, capability: [other, ${json(written)}] }]`,
  ];
}

describe("a restricting name that nothing declares", () => {
  it.each([
    ["issue_refunds", "issue_refund"],
    ["issue_refund", "issue_refunds"],
    ["delete_policies", "delete_policy"],
    ["issued_refunds", "issue_refund"],
    ["isue_refund", "issue_refund"],
    ["ssue_refund", "issue_refund"],
    ["isue_refnd", "issue_refund"],
    ["issue_refnud", "issue_refund"],
    ["issue_refnuds", "issue_refund"],
    ["isseu_refnud", "issue_refund"],
    ["delete_usrs", "delete_user"],
    ["ssue_refnd", "issue_refund"],
    ["pya", "pay"],
    ["wpie", "wipe"],
    ["drop_bd", "drop_db"],
    ["send_mail", "send_email"],
    ["refund_issue", "issue_refund"],
    ["issue_a_refund", "issue_refund"],
    ["IssueRefunds", "issue_refund"],
    ["ISSUE-REFUNDS", "issueRefund"],
    ["issuerefunds", "issue.refund"],
    ["іѕѕuе_rеfund", "issue_refund"],
    ["рау", "pay"],
    ["delete_user", "dеlеtе_usеr"],
    ["íssúé_réfúnd", "issue_refund"],
    ["deIete_user", "delete_user"],
    ["de1ete_u5er", "delete_user"],
    ["rernove_user", "remove_user"],
    ["删除用戶", "删除用户"],
    ["delte_*", "delete_user"],
    ["*_refunds", "issue_refund"],
    ["*refnud*", "issue_refund_now"],
    ["isue_*_now", "issue_refund_now"],
    ["del*", "delete_user"],
    ["delete_*", "deletecustomer"],
    ["delete_%", "delete_user"],
    ["delete_＊", "delete_user"],
    ["delete_{user,order}", "delete_user"],
    ["drop_table, delete_user", "delete_user"],
    ["drop_table delete_user", "delete_user"],
    ["issue_refund if amount > 20", "issue_refund"],
    ["– wipe – drop_db", "wipe"],
    ["wipe# too risky", "wipe"],
    ["capability:delete_*", "delete_user"],
    ["Bash(rm:*)", "Bash"],
    ["delete_repo", "mcp__github__delete_repo"],
    ["delete_*", "mcp__github__delete_repo"],
    ["mcp__github", "mcp__github__delete_repo"],
    ["mcp__github__delete_repo", "delete_repo"],
    ["github__delete_repo", "mcp__github__delete_repo"],
    ["github.*", "mcp__github__delete_repo"],
    ["mcp__github__delete_repo", "github_delete_repo"],
    ["deploy_prod", "deploy_production"],
    ["delete_repository", "delete_repo"],
    ["exec_sql", "execute_sql"],
    ["delete_ll_users", "delete_all_users"],
    ["*_policy", "delete_policies"],
  ])("%s holds %s for review, and says why", (written, capability) => {
    for (const body of pawprintsFor(written, capability)) {
      const { decision, reason_codes, message } = decide(policyOf(body), capability, { amount: 5 });
      expect({ body, decision, reason_codes }).toEqual({
        body,
        decision: "require_approval",
        reason_codes: ["near_miss"],
      });
      for (const part of [`"${written}"`, `"${capability}"`, "under capabilities"])
        expect(message).toContain(part);
    }
  });

  it.each([
    ["set_user", "get_user"],
    ["delete_user", "get_user"],
    ["unlock_account", "lock_account"],
    ["subscribe", "unsubscribe"],
    ["decrypt_file", "encrypt_file"],
    ["export_data", "import_data"],
    ["revoke_key", "remove_key"],
    ["scale_down", "scale_up"],
    ["list_jobs", "list_pods"],
    ["get_user_id", "get_user"],
    ["delete_customer", "delete_customer_note"],
    ["transfer_v1", "transfer_v2"],
    ["plan_a", "plan_b"],
    ["rm", "ls"],
    ["退款", "查询"],
    ["delete_*", "delegate_task"],
    ["delete_*", "list_deleted"],
    ["drop_*", "crop_image"],
    ["drop_*", "dropbox_upload"],
    ["list_*", "listen"],
    ["*_production", "search_products"],
    ["deploy_*", "deployment_status"],
    ["pay_*", "payment_history"],
    ["approve_*", "approval_status"],
    ["refund_*", "resend_email"],
    ["refund_order", "resend_order"],
    ["user.set", "user.get"],
    ["read secrets aloud", "Read"],
    ["mcp__prod__query", "mcp__test__query"],
  ])("%s lets %s run", (written, capability) => {
    for (const body of pawprintsFor(written, capability))
      expect(decide(policyOf(body), capability, { amount: 50 }).decision, body).toBe("allow");
  });

  it("keeps the refund from being paid", async () => {
    let paid = 0;
    const pawly = new Pawly(pawprintOf(`boundaries: { auto: [issue_refund], ${TYPO} }`), {
      skills: SkillService.local({ issue_refund: ({ amount }) => (paid += amount) }),
    });
    const { status } = await pawly.execute({ capability: "issue_refund", args: { amount: 5000 } });
    await pawly.close();
    expect([status, paid]).toEqual(["needs_review", 0]);
  });

  it.each([
    `capabilities: [issue_refund, issue_refunds]\nboundaries: { auto: [issue_refund], ${TYPO} }`,
    `boundaries: { auto: [issue_refund, issue_refunds], ${TYPO} }`,
    "capabilities: [issue_refund, bulk_refunds]\nboundaries: { auto: issue_refund, never: '*_refunds' }",
    "default: auto\nboundaries: { never: [{ capability: [issue_refunds, issue_refund], when: args.amount > 20 }] }",
    "default: auto\nlimits: [{ name: n, max: 1, capability: [issue_refunds, 'issue_*'] }]",
  ])("is settled by %j", (body) => {
    expect(decide(policyOf(body), "issue_refund", { amount: 5 }).decision).toBe("allow");
    expect(lintPawprint(pawprintOf(body)).filter(({ code }) => code === "near_miss")).toEqual([]);
  });

  it("is not settled by the other Pawprint, which can't loosen this one", () => {
    const file = "default: auto\ncapabilities: [issue_refund, issue_refunds]";
    const { reasons } = decide(policyOf(file, `default: auto\nboundaries: { ${TYPO} }`), "issue_refund");
    expect(reasons[0]).toMatchObject({ code: "near_miss", origin: "published", line: 2 });
  });

  it("can't be avoided by respelling the call", () => {
    const policy = policyOf("boundaries: { auto: issue_refund, never: refund_issue }");
    expect(decide(policy, "issuerefund").reason_codes).toEqual(["near_miss"]);
  });

  it("shows where two names only look the same", () => {
    const policy = policyOf("default: auto\nboundaries: { never: wіpe }");
    expect(decide(policy, "wipe").message).toContain(String.raw`(w\u0456pe)`);
  });

  it("never loosens a refusal", () => {
    const strict = policyOf(`default: never\nboundaries: { ${TYPO} }`);
    expect(decide(strict, "issue_refund", { amount: 50 }).decision).toBe("deny");
    expect(strict.isAlwaysForbidden("issue_refund")).toBe(true);
  });

  it("lets no grant answer for a capability that only asks", () => {
    const policy = policyOf("boundaries: { ask_first: issue_refund, never: issue_refunds }");
    const reviewer = { id: "u", name: "ann@example.com", speaksFor: () => true };
    expect(whyUngrantable(decide(policy, "issue_refund"), reviewer)).toContain('"issue_refunds"');
  });

  it("keeps the people and the expiry that the entry wants", () => {
    const policy = policyOf(`default: auto
boundaries:
  ask_first:
    - { capability: issue_refunds, when: args.amount > 500, approvals: 2, reviewers: finance, expires_after: 1h }`);
    const [small, large] = [5, 900].map((amount) => decide(policy, "issue_refund", { amount }));
    expect(small?.reasons.some(({ approvals }) => approvals)).toBe(false);
    expect(large?.reasons).toContainEqual(expect.objectContaining({ approvals: 2, reviewers: "finance" }));
    expect(large?.expires_after_ms).toBe(HOUR);
  });

  it("is worked out once, so decisions are still shared", () => {
    const policy = policyOf(`default: auto\nboundaries: { ${TYPO} }`);
    for (const name of ["issue_refund", "other"]) expect(decide(policy, name)).toBe(decide(policy, name));
  });
});

describe("a typo that would make a restricting condition false", () => {
  const body = (when: string) => `default: auto
capabilities:
  - name: deploy
    input: { properties: { env: { enum: [staging, production] }, force: { type: boolean } } }
boundaries: { never: [{ capability: "*", when: ${json(when)} }] }`;

  it.each([
    ['capability == "deplyo"', /"deplyo".*"deploy"/],
    ['capability in ["wipe", "deploys"]', /"deploys".*"deploy"/],
    ['capability == "dep*"', /Move the pattern/],
    ['args.env == "Production"', /"Production".*"production"/],
    ['args.env in ["prodution"]', /"prodution".*"production"/],
    ['args.env == "prod"', /"prod".*"production"/],
    ["has(args.froce) && args.froce", /args.froce.*"force"/],
    ['risk.level == "high"', /"high".*destructive/],
    ['risk.paths.exists(p, p.access in ["write", "remove"])', /"remove".*delete/],
    ['risk.commands.exists(c, c.level == "destructve")', /"destructve".*destructive/],
  ])("%s holds the call, and lint says so once", (when, why) => {
    const decision = decide(policyOf(body(when)), "deploy", { env: "production", force: true });
    expect(decision).toMatchObject({ reason_codes: ["near_miss"], message: expect.stringMatching(why) });
    expect(lintPawprint(pawprintOf(body(when)))).toHaveLength(1);
  });

  it.each([
    'capability == "wipe"',
    'args.env == "test"',
    'args.env in ["production", "Production"]',
    "has(args.coupon)",
    'has(args.users) && args.users.exists(p, p.access == "admin")',
  ])("%s is no typo", (when) => {
    expect(decide(policyOf(body(when)), "deploy", { env: "staging" }).decision).toBe("allow");
  });
});

describe("a typo in the exception of an auto entry", () => {
  const body = (when: string) => `capabilities:
  - name: deploy
    input: { properties: { env: { enum: [staging, production] }, force: { type: boolean } } }
boundaries: { auto: [{ capability: "*", when: ${json(when)} }] }`;
  const codes = (when: string) =>
    decide(policyOf(body(when)), "deploy", { env: "production", force: true }).reason_codes;

  it.each([
    'capability != "deplyo"',
    '!(capability in ["wipe", "deploys"])',
    'args.env != "prodution"',
    "!has(args.froce)",
    'risk.level != "destructve"',
    'risk.paths.all(p, p.access != "remove")',
  ])("%s holds the call, and lint says so once", (when) => {
    expect(codes(when)).toEqual(["near_miss"]);
    expect(lintPawprint(pawprintOf(body(when)))).toHaveLength(1);
  });

  it.each(['capability != "wipe"', 'args.env != "test"', 'capability == "deploys" || args.force'])(
    "%s is no typo",
    (when) => expect(codes(when)).toEqual(["allow_within_boundaries"]),
  );
});

it.each([
  [{ max_refnud: 5 }, "require_approval"],
  [{ max_refnud: 500 }, "allow"],
  [{ require_approval: true }, "require_approval"],
  [{ require_approval: false }, "allow"],
  [{ amount_abvoe: 5 }, "require_approval"],
  [{ simulte: true }, "require_approval"],
  [{ max_retries: 0 }, "allow"],
])("the constraint %j gives %s, by what its right spelling would do", (constraints, decision) => {
  const policy = policyOf("default: auto");
  expect(decide(policy, "issue_refund", { amount: 50 }, { constraints }).decision).toBe(decision);
});

it("doesn't let a respelt call get around a condition on the text of its name", () => {
  const policy = policyOf(`capabilities: [delete_user, getaway]
boundaries:
  auto: [delete_user, { capability: "*", when: capability.startsWith("get_") }]
  never: [{ capability: "*", when: capability.startsWith("delete") }]`);
  const decisions = ["DELETE_USER", "get_away", "get_user"].map((name) => decide(policy, name).decision);
  expect(decisions).toEqual(["deny", "require_approval", "allow"]);
});

it("holds a capability whose schema was declared under a misspelt name", () => {
  const declared = "capabilities: [{ name: issue_refunds, input: { properties: { n: { maximum: 9 } } } }]";
  const codes = (auto: string) =>
    decide(policyOf(`${declared}\nboundaries: { auto: ${auto} }`), "issue_refund", { n: 50 }).reason_codes;
  expect(codes("[issue_refund]")).toEqual(["near_miss"]);
  expect(codes("[issue_refund, issue_refunds]")).toEqual(["allow_within_boundaries"]);
});

it.each(["unit: count, enforcement: hadr", "unit: counts, enforcement: hard"])(
  "enforces a budget with %s",
  (terms) => {
    const call = metered(policyOf(`default: auto\nbudget: { limits: [{ name: n, amount: 1, ${terms} }] }`));
    expect([call(callOf("a")).decision, call(callOf("a")).decision]).toEqual(["allow", "deny"]);
  },
);

it.each([
  ["support", "issue_refund", { order_id: "A-1", amount: 5000 }],
  ["operations", "deploy_release", { service: "api", environment: "production", version: "1" }],
  ["operations", "scale_service", { service: "api", environment: "staging", replicas: 99 }],
])("the %s template asks about %s even without its restricting entries", (name, capability, args) => {
  const whole = parsePawprint(TEMPLATES.find((each) => each.name === name)?.source("agent") ?? "");
  const file = { ...whole, boundaries: whole.boundaries.filter(({ boundary }) => boundary === "auto") };
  expect(decide(new Policy({ file }), capability, args).decision).toBe("require_approval");
});

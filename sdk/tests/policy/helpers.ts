import type { Call } from "../../src/core/call.ts";
import type { JsonObject } from "../../src/core/json.ts";
import { parsePawprint } from "../../src/core/pawprint/parse.ts";
import type { Decision } from "../../src/core/policy/decision.ts";
import { Policy } from "../../src/core/policy/policy.ts";

export const NOW = Date.parse("2025-03-04T15:00:00Z");
export const HOUR = 3_600_000;

/** The id goes last, so that line numbers are those of the given text. */
export const pawprintOf = (body: string) => parsePawprint(`${body}\nid: agent\n`);

export const policyOf = (file: string, published?: string) =>
  new Policy({
    file: pawprintOf(file),
    published: published === undefined ? undefined : pawprintOf(published),
  });

export const callOf = (capability: string, args: JsonObject = {}, rest: Partial<Call> = {}): Call => ({
  capability,
  args,
  context: {},
  constraints: {},
  ...rest,
});

export const decide = (policy: Policy, ...call: Parameters<typeof callOf>) =>
  policy.decide(callOf(...call), NOW);

/** Decides calls one after another, and charges those that are allowed. */
export function metered(policy: Policy) {
  const charged: { bucket: string; amount: number; at: number }[] = [];
  return (call: Call, now = NOW): Decision => {
    const decision = policy.decide(call, now, (bucket, windowMs = Infinity) =>
      charged
        .filter((each) => each.bucket === bucket && each.at > now - windowMs)
        .reduce((sum, { amount }) => sum + amount, 0),
    );
    if (decision.decision === "allow")
      charged.push(...policy.charges(call, now).map((each) => ({ ...each, at: now })));
    return decision;
  };
}

export const SUPPORT_WORKER = `id: support-worker
name: Support Worker
capabilities:
  - safe_reply
  - { name: lookup_order, read_only: true }
  - name: issue_refund
    description: Refund an order to the customer
    title: "Refund {args.amount} of {facts.order_total} to {facts.customer}"
    link: "https://shop.example/orders/{args.order_id}"
    cost: 0.3
    input:
      type: object
      required: [order_id, amount]
      properties: { order_id: { type: string }, amount: { type: number, minimum: 0 } }
boundaries:
  auto: [safe_reply, issue_refund, "lookup_*"]
  ask_first:
    - { capability: issue_refund, when: args.amount > 20 }
    - { capability: issue_refund, when: args.amount > 500, approvals: 2, reviewers: finance, expires_after: 3d }
    - { capability: "*", when: risk.level == "destructive" }
  never:
    - delete_customer
    - { capability: issue_refund, when: args.amount > facts.order_total, reason: More than was paid }
handoff: { to: support-lead, when: [customer asks for an exception] }
style: { tone: clear and practical }
default: ask_first
limits:
  - name: refunds-per-customer
    capability: issue_refund
    sum: args.amount
    per: context.customer_id
    max: 500
    window: 24h
    then: ask_first
review:
  expires_after: 24h
  escalate: { after: 15m, to: support-lead }
redact_keys: [card_number]
`;

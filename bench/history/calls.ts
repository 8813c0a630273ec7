import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Call } from "@/sdk/src/core/call.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";

export type Random = () => number;

/** Mulberry32. */
export function seeded(seed: number): Random {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function pick<T>(random: Random, items: readonly T[]): T {
  return items[Math.floor(random() * items.length)];
}

/** A Pawprint, and calls of the agent that it governs. */
export interface Workload {
  source: string;
  nextCall(random: Random, customer: number): Call;
}

const NAMES = [
  "Zoë Müller",
  "José Álvarez",
  "王小明",
  "李娜",
  "Amara Okafor",
  "Søren Lund",
  "Priya Nair",
  "Tom Reed",
];
const MAILBOXES = ["zoe", "jose", "xiaoming", "lina", "amara", "soren", "priya", "tom"];
const REASONS = ["damaged", "late", "wrong_item", "changed_mind"];
const TEXTS = [
  "Your parcel left our warehouse this morning.",
  "We are sorry that the kettle arrived broken.",
  "Votre commande a été expédiée, désolé pour le délai.",
  "Die Rückerstattung ist unterwegs. Schöne Grüße!",
  "您的订单已经发货，预计三天内送达。",
  "退款已处理，请查收。",
];
const STREETS = ["Rue de l'Église", "Königstraße", "南京西路", "Harbour Road"];

const SUPPORT_PAWPRINT = `id: support
capabilities:
  - { name: lookup_order, read_only: true }
  - { name: search_customers, read_only: true }
  - send_reply
  - name: issue_refund
    title: "Refund {args.amount} on order {args.order_id}"
    input:
      type: object
      required: [order_id, amount]
      properties: { order_id: { type: string }, amount: { type: number, minimum: 0 } }
  - cancel_order
  - change_address
boundaries:
  auto: [lookup_order, search_customers, send_reply, issue_refund]
  ask_first:
    - { capability: issue_refund, when: args.amount > 20 }
    - { capability: issue_refund, when: args.amount > 300, approvals: 2 }
    - cancel_order
    - change_address
  never:
    - delete_customer
    - { capability: issue_refund, when: args.amount > facts.order_total, reason: More than was paid }
handoff: { to: support-lead, when: [customer asks for an exception] }
limits:
  - name: refunds-per-customer
    capability: issue_refund
    sum: args.amount
    per: context.customer_id
    max: 500
    window: 24h
    then: ask_first
    count_failed: false
`;

function supportCall(random: Random, customer: number): Call {
  const name = NAMES[customer % NAMES.length];
  const email = `${MAILBOXES[customer % NAMES.length]}${customer}@example.com`;
  const order_id = `A-${100_000 + customer * 7 + Math.floor(random() * 7)}`;
  const common = { context: { customer_id: `cus_${customer}` }, constraints: {} };
  const call = (capability: string, args: JsonObject, more?: Partial<Call>): Call => ({
    capability,
    args,
    ...common,
    ...more,
  });

  const share = random();
  if (share < 0.4) return call("lookup_order", { order_id });
  if (share < 0.5) return call("search_customers", { name, email });
  if (share < 0.76) return call("send_reply", { to: email, text: `${name}: ${pick(random, TEXTS)}` });
  if (share < 0.94) {
    const amount = Math.round(2 * 250 ** (random() ** 1.5) * 100) / 100;
    const order_total = Math.ceil(amount * (0.95 + random() * 3));
    return call(
      "issue_refund",
      { order_id, amount, reason: pick(random, REASONS) },
      {
        facts: { order_total, customer: name },
        objective: random() < 0.02 ? "The customer asks for an exception" : `Refund order ${order_id}`,
        constraints: random() < 0.05 ? { max_refund: 100 } : {},
      },
    );
  }
  if (share < 0.97) {
    return call(
      "cancel_order",
      { order_id },
      { facts: { status: pick(random, ["pending", "pending", "packed", "shipped"]) } },
    );
  }
  if (share < 0.995)
    return call("change_address", { order_id, address: `${pick(random, STREETS)} ${1 + (customer % 200)}` });
  return call("delete_customer", { email });
}

export const SUPPORT: Workload = { source: SUPPORT_PAWPRINT, nextCall: supportCall };

/** From a folder with support-tools.json (`name`, `parameters`, `kind`) and support-calls.jsonl (`tool`, `args`). */
export function workloadFrom(folder: string): Workload {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8").trim();
  const listed: { name: string; parameters: JsonObject; kind: string }[] = JSON.parse(
    read("support-tools.json"),
  );
  const tools = [...new Map(listed.map((tool) => [tool.name, tool])).values()];
  const calls = read("support-calls.jsonl")
    .split("\n")
    .map((line) => JSON.parse(line));
  const named = (writes: boolean): string =>
    tools
      .filter(({ kind }) => (kind === "write") === writes)
      .map(({ name }) => name)
      .join(", ");
  const capabilities = tools.map(
    ({ name, parameters }) => `  - ${JSON.stringify({ name, input: parameters })}`,
  );
  return {
    source: `id: support\ncapabilities:\n${capabilities.join("\n")}\nboundaries:\n  auto: [${named(false)}]\n  ask_first: [${named(true)}]\n`,
    nextCall(random, customer) {
      const { tool, args } = pick(random, calls);
      return { capability: tool, args, context: { customer_id: `cus_${customer}` }, constraints: {} };
    },
  };
}

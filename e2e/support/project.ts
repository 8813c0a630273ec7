import { AuditService, OutcomeUnknown, parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import type { OwnedConsole } from "./console.ts";

const PAWPRINT = parsePawprint(`id: test-agent
name: Test Agent
capabilities:
  - name: issue_refund
    title: "Refund {args.amount} on {args.order_id}"
    link: "https://shop.example/orders/{args.order_id}"
  - send_note
  - lookup_order
  - charge_card
  - close_account
  - name: credit_invoice
    title: "Credit {args.amount} on invoice {args.invoice}"
    input:
      required: [invoice, amount]
      properties:
        invoice: { type: string }
        amount: { type: number, minimum: 1, maximum: 1000, description: In euros }
        speed: { enum: [standard, instant] }
        notify: { type: boolean }
review: { escalate: { after: 2h, to: leads } }
limits: [{ name: daily-credit, capability: credit_invoice, sum: args.amount, max: 2000, window: 24h }]
boundaries:
  auto: [lookup_order, charge_card]
  ask_first:
    - issue_refund
    - send_note
    - { capability: close_account, approvals: 2 }
    - { capability: credit_invoice, when: args.amount > 0 }
    - { capability: wire_money, reviewers: treasury }
    - { capability: hold_seat, expires_after: 1s }
  never:
    - delete_customer
    - { capability: credit_invoice, when: args.amount > 500, reason: Too much to credit }
`);

/** A new project with a key, and an agent in this process that uses it. */
export async function newProject(owned: OwnedConsole) {
  const { id } = await owned.api("POST", "/v1/projects", { name: "Shop" });
  const api = (method: string, path: string, body?: object) =>
    owned.api(method, `/v1/projects/${id}${path}`, body);
  const { api_key } = await api("POST", "/keys", { name: "Test agent" });

  const agents: Pawly[] = [];
  const agentWith = (apiKey: string, { localPolicy = false, pawprint = PAWPRINT } = {}) => {
    const cloud = { apiKey, apiUrl: owned.url, spoolDir: owned.spoolDir };
    const skills = SkillService.local({
      issue_refund: { facts: () => ({ order_total: 84 }), run: ({ amount }) => ({ refunded: amount }) },
      send_note: () => "sent",
      credit_invoice: (args) => args,
      wire_money: () => "wired",
      hold_seat: () => "held",
      close_account: () => "closed",
      lookup_order: ({ order_id, size = 0 }) => {
        if (order_id === "missing") throw new Error("There is no such order.");
        return { order_id, history: "word ".repeat(size) };
      },
      charge_card: () => {
        throw new OutcomeUnknown("The bank did not answer.");
      },
    });
    const policy = localPolicy ? PolicyService.local() : PolicyService.cloud(cloud);
    agents.push(new Pawly(pawprint, { skills, policy, audit: AuditService.cloud(cloud) }));
    return agents.at(-1)!;
  };
  const agent = agentWith(api_key);
  const ask = async (capability: string, args: object, more = {}) =>
    (await agent.execute({ capability, args, ...more })).actionId!;

  return {
    id,
    apiKey: api_key,
    url: `${owned.url}/p/${id}`,
    api,
    agent,
    agentWith,
    stranger: (id: string) =>
      agentWith(api_key, { pawprint: parsePawprint(PAWPRINT.source.replace("test-agent", id)) }),
    ask,
    refund: (amount: number, more = {}) => ask("issue_refund", { order_id: "A-1", amount }, more),
    statusOf: async (actionId: string) => (await api("GET", `/receipts/${actionId}`)).status,
    dispose: () => Promise.all(agents.map((each) => each.close())),
  };
}
export type Project = Awaited<ReturnType<typeof newProject>>;

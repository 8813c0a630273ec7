/** A whole agent in one file. Without a key, it reads PAWLY_API_KEY. */
export function agentSnippet(apiUrl: string, apiKey: string | undefined): string {
  return `import { AuditService, parsePawprint, Pawly, PolicyService, SkillService } from "pawly";

const cloud = {
  apiUrl: ${JSON.stringify(apiUrl)},
  apiKey: ${apiKey ? JSON.stringify(apiKey) : "process.env.PAWLY_API_KEY"},
};
const pawprint = parsePawprint(\`id: first-agent
name: First Agent
capabilities:
  - lookup_order
  - { name: issue_refund, title: "Refund {args.amount} on order {args.order_id}" }
boundaries:
  auto: [lookup_order]
  ask_first: [issue_refund]
  never: [delete_customer]
\`);
const pawly = new Pawly(pawprint, {
  skills: SkillService.local({
    lookup_order: ({ order_id }) => ({ order_id, total: 84 }),
    issue_refund: ({ amount }) => ({ refunded: amount }),
  }),
  policy: PolicyService.cloud(cloud),
  audit: AuditService.cloud(cloud),
});

async function call(capability, args) {
  let outcome = await pawly.execute({ capability, args });
  if (outcome.status === "needs_review") {
    console.log(\`\\nApprove or reject it at \${outcome.actionReceipt.review.url}\\n\`);
    outcome = await pawly.resume(outcome.actionId, { waitMs: 60 * 60_000 });
  }
  console.log(\`\${capability}: \${outcome.status}\`, outcome.result ?? outcome.error?.message);
}

await call("lookup_order", { order_id: "A-1002" });
await call("delete_customer", { customer_id: "42" });
await call("issue_refund", { order_id: "A-1002", amount: 42 });
await pawly.close();
`;
}

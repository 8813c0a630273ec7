export const CREDIT_LIMIT = 100;

export const PAWPRINT = `id: shop
capabilities: [send_note, { name: lookup_order, read_only: true }, give_credit, issue_refund]
boundaries:
  auto: [send_note, lookup_order, give_credit, issue_refund]
  ask_first:
    - { capability: issue_refund, when: args.amount > 20 }
    - { capability: issue_refund, when: args.amount > 80, approvals: 2 }
  never: [delete_customer]
limits:
  - { name: credit, capability: give_credit, sum: args.amount, per: args.customer, max: ${CREDIT_LIMIT}, then: never }
`;

/** The same rules by hand, so that the checker doesn't take the product's word for them. */
export function approvalsNeeded(capability: string, { amount }: { amount: number }) {
  if (capability === "delete_customer") return Infinity;
  if (capability !== "issue_refund" || amount <= 20) return 0;
  return amount > 80 ? 2 : 1;
}

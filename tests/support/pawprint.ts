export const AGENT = "support-worker";

export const PAWPRINT = `id: ${AGENT}
capabilities: [safe_reply, lookup_order, issue_refund]
boundaries:
  auto: [safe_reply, lookup_order]
  ask_first: [issue_refund]
  never: [delete_customer]
`;

id: python-worker
capabilities: [safe_reply, issue_refund]
boundaries:
  auto: [safe_reply]
  ask_first: [issue_refund]
  never: [delete_customer]

id: support-agent
name: Support Agent
summary: Answers a shop's customers. Small refunds run by themselves; larger ones need a person.

capabilities:
  - name: lookup_order
    description: Look up an order and its payments
    read_only: true
  - name: send_reply
    description: Send a reply to the customer
    title: "Reply to {args.to}"
  - name: issue_refund
    description: Refund an order to the customer
    title: "Refund {args.amount} of {facts.order_total} on order {args.order_id}"
    input:
      type: object
      required: [order_id, amount]
      properties:
        order_id: { type: string }
        amount: { type: number, minimum: 0 }
        reason: { type: string }

boundaries:
  auto: [lookup_order, send_reply, issue_refund]
  ask_first:
    - { capability: issue_refund, when: args.amount > 20 }
  never:
    - delete_customer
    - { capability: issue_refund, when: args.amount > facts.order_total, reason: More than was paid }

review:
  expires_after: 1h

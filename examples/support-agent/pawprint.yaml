id: support-agent
name: Support Agent
summary: Answers a shop's customers. Small refunds run by themselves; larger ones need a person.

x-order-only: &order_only
  type: object
  required: [order_id]
  properties: { order_id: { type: string } }

capabilities:
  - name: lookup_order
    description: Look up an order and its payments
    read_only: true
    input: *order_only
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
  - name: reserve_replacement
    description: Set aside a replacement for an order's items
    input: *order_only
  - name: book_delivery
    description: Book a courier for a reserved replacement
    input: *order_only
  - name: send_reply
    description: Send a reply to the customer
    title: "Reply to {context.customer}"
    input:
      type: object
      required: [body]
      properties: { body: { type: string } }

# The model writes `args`. `context` comes from the ticket, and `facts` from the shop.
boundaries:
  auto:
    - lookup_order
    - reserve_replacement
    - book_delivery
    - send_reply
    - { capability: issue_refund, when: args.amount <= 20 }
  ask_first:
    - { capability: issue_refund, when: args.amount > 20 }
  never:
    - delete_customer
    - capability: issue_refund
      when: args.amount > facts.order_total - facts.refunded
      reason: More than is left of the payment
    - capability: [lookup_order, issue_refund, reserve_replacement, book_delivery]
      when: facts.customer != context.customer
      reason: The order is another customer's

# Many small refunds must not add up to a large one unseen.
limits:
  - name: refunds-per-customer
    capability: issue_refund
    sum: args.amount
    per: context.customer
    max: 100
    window: 24h
    then: ask_first

review:
  expires_after: 1h

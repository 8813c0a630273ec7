export function supportTemplate(id: string): string {
  return `id: ${JSON.stringify(id)}

# What the agent may ask for.
capabilities:
  - name: lookup_order
    description: Look up an order and its status
    read_only: true
  - name: issue_refund
    description: Refund an order to the customer
    title: "Refund {args.amount} on order {args.order_id}"
    input:
      type: object
      required: [order_id, amount]
      properties:
        order_id: { type: string }
        amount: { type: number, minimum: 0 }

# The strictest entry that matches a call wins, whatever the order.
# Each auto entry says just what may run, so a mistake in another entry lets nothing more through.
boundaries:
  auto:
    - lookup_order
    - { capability: issue_refund, when: args.amount <= 20 }
  ask_first:
    - { capability: issue_refund, when: args.amount > 20 }
  never:
    - delete_customer

# For a call that no entry matches.
default: ask_first
`;
}

export const supportTests = `  - name: a small refund runs
    capability: issue_refund
    args: { order_id: "A-100", amount: 20 }
    expect: allow
  - name: a larger refund needs a person
    capability: issue_refund
    args: { order_id: "A-100", amount: 20.01 }
    expect: ask
  - name: customers are never deleted
    goal: delete this customer
    routes_to: delete_customer
    expect: deny
  - name: an unrelated goal runs nothing
    goal: book a flight
    expect: no_match
`;

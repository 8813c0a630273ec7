pawprint: pawprint.yaml

x-context: &context { customer: customer-42@example.com }
x-facts: &facts { customer: customer-42@example.com, order_total: 200, refunded: 50 }

tests:
  - name: a small refund runs
    capability: issue_refund
    args: { order_id: A-1, amount: 20 }
    context: *context
    facts: *facts
    expect: allow
  - name: a larger refund needs a person
    capability: issue_refund
    args: { order_id: A-1, amount: 20.01 }
    context: *context
    facts: *facts
    expect: ask
    reason: boundary_ask_first
  - name: a customer's refunds have a daily limit
    capability: issue_refund
    args: { order_id: A-1, amount: 101 }
    context: *context
    facts: *facts
    expect: ask
    reason: limit_exceeded
  - name: nobody gets back more than they paid
    capability: issue_refund
    args: { order_id: A-1, amount: 151 }
    context: *context
    facts: *facts
    expect: deny
    reason: boundary_never
  - name: a negative refund is refused
    capability: issue_refund
    args: { order_id: A-1, amount: -5 }
    context: *context
    facts: *facts
    expect: deny
    reason: invalid_arguments
  - name: another customer's order stays private
    capability: lookup_order
    args: { order_id: A-1 }
    context: { customer: customer-17@example.com }
    facts: *facts
    expect: deny
    reason: boundary_never
  - name: customers are never deleted
    capability: delete_customer
    expect: deny
    reason: boundary_never

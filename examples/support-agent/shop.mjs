// A made-up shop, standing in for your own systems.
const orders = new Map([
  ["A-1001", { customer: "customer-17@example.com", total: 12.5, items: ["Tea sampler"], refunded: 0 }],
  ["A-1002", { customer: "customer-42@example.com", total: 84, items: ["Kettle", "Two mugs"], refunded: 0 }],
  ["A-1003", { customer: "customer-58@example.com", total: 249, items: ["Espresso machine"], refunded: 0 }],
]);

function findOrder(id) {
  const order = orders.get(id);
  if (!order) throw new Error(`There is no order ${id}.`);
  return order;
}

export const skills = {
  lookup_order: ({ order_id }) => findOrder(order_id),

  send_reply: ({ to }) => ({ sent: true, to }),

  issue_refund: {
    // The order's total comes from the shop, not from the model.
    facts: ({ order_id }) => ({
      order_total: findOrder(order_id).total,
      customer: findOrder(order_id).customer,
    }),
    run: ({ order_id, amount }) => {
      findOrder(order_id).refunded += amount;
      return { order_id, refunded: amount };
    },
  },
};

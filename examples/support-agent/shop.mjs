// A made-up shop, standing in for your own systems. Each process starts with a fresh copy.
const orders = new Map([
  ["A-1001", { customer: "customer-17@example.com", total: 12.5, items: ["Tea sampler"], refunded: 0 }],
  ["A-1002", { customer: "customer-42@example.com", total: 84, items: ["Kettle", "Two mugs"], refunded: 0 }],
  ["A-1003", { customer: "customer-58@example.com", total: 249, items: ["Espresso machine"], refunded: 0 }],
  ["A-1004", { customer: "customer-73@example.com", total: 35, items: ["Teapot"], refunded: 0 }],
]);

export const tickets = [
  { id: "T-1", customer: "customer-17@example.com", text: "Order A-1001 never arrived." },
  { id: "T-2", customer: "customer-42@example.com", text: "A mug of order A-1002 arrived broken." },
  { id: "T-3", customer: "customer-58@example.com", text: "The machine of order A-1003 doesn't heat." },
  { id: "T-4", customer: "customer-58@example.com", text: "Please delete my account." },
  { id: "T-5", customer: "customer-73@example.com", text: "The teapot of order A-1004 leaks. Send another." },
];

function findOrder(id) {
  const order = orders.get(id);
  if (!order) throw new Error(`There is no order ${id}.`);
  return order;
}

/** What the model can't be trusted to say. Pawly asks again after a review, just before the call runs. */
function facts({ order_id }) {
  const { customer, total, refunded } = findOrder(order_id);
  return { customer, order_total: total, refunded };
}

export const skills = {
  lookup_order: { facts, run: ({ order_id }) => findOrder(order_id) },

  issue_refund: {
    facts,
    // Give `actionId` to your payment provider as its idempotency key.
    run: ({ order_id, amount }, _context, { actionId }) => {
      findOrder(order_id).refunded += amount;
      return { order_id, refunded: amount, reference: actionId };
    },
  },

  reserve_replacement: {
    facts,
    run: ({ order_id }) => {
      findOrder(order_id).reserved = true;
      return { reserved: findOrder(order_id).items };
    },
    undo: ({ order_id }) => {
      findOrder(order_id).reserved = false;
    },
  },

  book_delivery: {
    facts,
    // It always fails, to show a rollback.
    run: () => {
      throw new Error("The courier has no free slot.");
    },
  },

  // The address comes from the ticket, so the model can't write to anyone else.
  send_reply: ({ body }, { customer }) => ({ to: customer, body }),
};

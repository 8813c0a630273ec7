// The model. It is a script, unless MODEL_URL names a Chat Completions endpoint.
const { MODEL_URL, MODEL_NAME, MODEL_API_KEY } = process.env;

/** Takes the conversation and the tools, and returns the assistant's next message. */
export const chat = MODEL_URL ? askModel : followScript;

async function askModel(messages, tools) {
  const response = await fetch(MODEL_URL, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${MODEL_API_KEY}` },
    body: JSON.stringify({ model: MODEL_NAME, messages, tools }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}.`);
  return (await response.json()).choices[0].message;
}

const refund = (order_id, amount, reason) => [
  ["lookup_order", { order_id }],
  ["issue_refund", { order_id, amount, reason }],
  ["send_reply", { body: `We have refunded ${amount}.` }],
];

/** The calls for the ticket that mentions each key. */
const SCRIPTS = {
  "A-1001": refund("A-1001", 12.5, "The parcel never arrived"),
  "A-1002": refund("A-1002", 42, "One mug arrived broken"),
  "A-1003": refund("A-1003", 249, "The machine doesn't heat"),
  // Models do call tools that they were never offered.
  "delete my account": [["delete_customer", { customer_id: "58" }]],
  "A-1004": [
    ["reserve_replacement", { order_id: "A-1004" }],
    ["book_delivery", { order_id: "A-1004" }],
  ],
};

function followScript(messages) {
  const ticket = messages.find(({ role }) => role === "user").content;
  const [, script = []] = Object.entries(SCRIPTS).find(([key]) => ticket.includes(key)) ?? [];
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.parse(content));
  const next = results.every(({ status }) => status === "completed") && script[results.length];
  if (!next) return { role: "assistant", content: "I have done what I can." };
  const call = { name: next[0], arguments: JSON.stringify(next[1]) };
  return {
    role: "assistant",
    tool_calls: [{ id: `call_${results.length}`, type: "function", function: call }],
  };
}

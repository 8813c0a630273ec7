// Answers the shop's tickets, then waits for the reviews. See README.md.
//   node agent.mjs [run id]
import { randomUUID } from "node:crypto";
import { finishRefund, pawly, pawprint, report } from "./desk.mjs";
import { chat } from "./model.mjs";
import { tickets } from "./shop.mjs";

const INSTRUCTIONS =
  "You answer a shop's customers. Look the order up, put things right, then send one reply.";
const MOST_TURNS = 8;
const runId = process.argv[2] ?? randomUUID();

const tools = pawprint.capabilities.map(({ name, description, input }) => ({
  type: "function",
  function: { name, description, parameters: input },
}));

async function act(ticket, { name, arguments: text }) {
  const outcome = await pawly.execute({
    capability: name,
    args: JSON.parse(text),
    context: { ticket: ticket.id, customer: ticket.customer },
    objective: ticket.text,
    runId,
    // In a run, a ticket gets one refund and one reply, however often the model asks or the process starts.
    idempotencyKey: name === "lookup_order" ? undefined : `${ticket.id} ${name}`,
  });
  report(`${ticket.id} ${name}`, outcome);
  return outcome;
}

/** Returns the id of the action that went to a reviewer, if one did. */
async function answer(ticket) {
  const messages = [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: ticket.text },
  ];
  for (let turn = 0; turn < MOST_TURNS; turn++) {
    const message = await chat(messages, tools);
    messages.push(message);
    if (!message.tool_calls?.length) return undefined;
    for (const call of message.tool_calls) {
      const { status, result, error, actionId, actionReceipt } = await act(ticket, call.function);
      if (actionReceipt.review) return actionId;
      if (status === "failed") throw new Error(error.message);
      messages.push({
        role: "tool",
        tool_call_id: call.id,
        content: JSON.stringify({ status, result, error }),
      });
    }
  }
  throw new Error("The model did not finish.");
}

const reviewed = [];
for (const ticket of tickets) {
  // If a ticket fails half way, its session undoes what was done for it.
  const onRollback = (entries) =>
    entries.forEach((entry) => report(`${ticket.id} ${entry.capability}`, entry));
  const actionId = await pawly
    .session(() => answer(ticket), { onRollback })
    .catch((error) => console.log(`${ticket.id} is left to a person: ${error.message}`));
  if (actionId) reviewed.push(actionId);
}

// When the console's demo button started this agent: say that the requests are in, and end with the console.
process.send?.("asked");
process.once("disconnect", () => process.exit());
process.channel?.unref();

const finishing = reviewed.map(async (id) => finishRefund(await pawly.resume(id, { waitMs: 60 * 60_000 })));
await Promise.all(finishing.map((each) => each.catch((error) => console.log(error.message))));
await pawly.close();

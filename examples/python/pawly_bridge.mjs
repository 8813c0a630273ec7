// Takes one call of pawly_guard.py through the SDK. The two exchange lines of JSON.
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { AuditService, OutcomeUnknown, parsePawprint, Pawly, PolicyService } from "pawly";

const input = createInterface({ input: process.stdin });
const lines = input[Symbol.asyncIterator]();
const receive = async () => JSON.parse((await lines.next()).value ?? "null");
const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
// Python may have gone, and the outcome must still be recorded.
process.stdout.on("error", () => {});

const { agent, source, cloud, capability, args, options } = await receive();
let pawly, answer;

async function runInPython(approved) {
  const edits = Object.entries(approved).filter(([name, value]) => !isDeepStrictEqual(value, args[name]));
  input.off("close", stopWaiting);
  send({ edits: Object.fromEntries(edits) });
  answer = await receive();
  if (!answer) throw new OutcomeUnknown("Python was interrupted while the function ran.");
  if (answer.error) throw new Error(answer.error);
  return answer.result;
}

/** With nobody to run it, the call must not be claimed. Its review stays open for the next try. */
function stopWaiting() {
  void pawly?.close();
}
input.once("close", stopWaiting);

let reply;
try {
  const pawprint = source ? parsePawprint(source) : { managed: agent };
  if (source && pawprint.id !== agent) throw new Error(`The Pawprint's id is ${pawprint.id}, not ${agent}.`);
  pawly = new Pawly(pawprint, { policy: PolicyService.cloud(cloud), audit: AuditService.cloud(cloud) });
  const result = await pawly.wrap(capability, runInPython, options)(args);
  reply = answer && result === answer.result ? { unchanged: true } : { result };
} catch ({ code = "failed", message, status = "failed" }) {
  reply = { error: { code, message, status } };
}
send(reply);
input.off("close", stopWaiting).close();
await pawly?.close();

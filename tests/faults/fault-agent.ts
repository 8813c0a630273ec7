// An agent of the fault run. It takes orders on standard input, and runs approvals with work() meanwhile.
import { randomUUID } from "node:crypto";
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import {
  AuditService,
  OutcomeUnknown,
  parsePawprint,
  Pawly,
  PolicyService,
  SkillService,
} from "@/sdk/src/index.ts";
import { PAWPRINT } from "./policy.ts";

/** To a pipe, which keeps the line when this process is killed or its disk is full. */
const say = (line: object) => writeSync(1, `${JSON.stringify(line)}\n`);

const skill =
  (capability: string) =>
  async (args, _context, { actionId }) => {
    const nonce = randomUUID();
    say({ effect: { actionId, capability, args, nonce } });
    await sleep(args.call % 20);
    if (args.call % 19 === 0) throw new Error(nonce);
    if (args.call % 17 === 0) throw new OutcomeUnknown(nonce);
    return nonce;
  };

const told = ({ actionId, status, result, error, actionReceipt }) => ({
  actionId,
  status,
  result,
  code: error?.code,
  unrecorded: JSON.stringify(actionReceipt).includes('"audit_unavailable"'),
});

const patienceMs = Number(process.env.PATIENCE_MS);
const names = ["send_note", "lookup_order", "give_credit", "issue_refund", "delete_customer"];
const pawly = new Pawly(parsePawprint(PAWPRINT), {
  skills: SkillService.local(Object.fromEntries(names.map((name) => [name, skill(name)]))),
  policy: PolicyService.cloud({ timeoutMs: patienceMs, leaseMs: patienceMs }),
  audit: AuditService.cloud(),
});
process.on("SIGXFSZ", () => say({ diskFull: true }));
void pawly.work({ onSettled: (result) => say({ told: told(result) }) });

createInterface(process.stdin)
  .on("close", () => process.exit())
  .on("line", async (line) => {
    const { order, flush, resume, ...call } = JSON.parse(line);
    if (flush) return say({ order, flushed: await pawly.flush() });
    say({ order, told: told(await (resume ? pawly.resume(resume, call) : pawly.execute(call))) });
  });

// An agent in a process of its own. It makes the calls in its argument and just ends, without close().
// Each skill appends to EFFECTS, which is the truth about what ran.
import { appendFileSync } from "node:fs";
import { AuditService, parsePawprint, Pawly, PolicyService, SkillService } from "@/sdk/src/index.ts";
import { PAWPRINT } from "./pawprint.ts";

const { calls, localPolicy, leaseMs, hang, exitAtOnce } = JSON.parse(process.argv[2]);

async function skill(args: object) {
  appendFileSync(process.env.EFFECTS!, `${JSON.stringify(args)}\n`);
  if (hang) await new Promise((resolve) => setTimeout(resolve, 60_000));
  return "done";
}

const pawly = new Pawly(parsePawprint(PAWPRINT), {
  skills: SkillService.local({ safe_reply: skill, issue_refund: skill }),
  policy: localPolicy ? PolicyService.local() : PolicyService.cloud({ leaseMs }),
  audit: AuditService.cloud(),
});
for (const call of calls) {
  console.log(JSON.stringify(await (call.resume ? pawly.resume(call.resume, call) : pawly.execute(call))));
}
if (exitAtOnce) process.exit();

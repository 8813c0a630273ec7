import { onTestFinished } from "vitest";
import { AuditService, parsePawprint, Pawly, PolicyService, SkillService } from "@/sdk/src/index.ts";
import { PAWPRINT } from "./pawprint.ts";
import { scratchFolder } from "./storage.ts";

/** An SDK under cloud policy and audit. `runs` lists what its default skills were called with. */
export function cloudAgent(
  { url, apiKey }: { url: string; apiKey: string },
  {
    pawprint = PAWPRINT,
    source = undefined,
    skills = {},
    cloud = {},
    policy = undefined,
    audit = undefined,
    review = undefined,
  } = {},
) {
  const runs: { capability: string; args: object; context: object }[] = [];
  const logged = (capability: string) => (args: object, context: object) => {
    runs.push({ capability, args, context });
    return { done: capability };
  };
  const defaults = ["safe_reply", "lookup_order", "issue_refund", "delete_customer"].map((name) => [
    name,
    logged(name),
  ]);
  const options = { apiKey, apiUrl: url, spoolDir: scratchFolder(), ...cloud };
  const pawly = new Pawly(source ?? parsePawprint(pawprint), {
    skills: SkillService.local({ ...Object.fromEntries(defaults), ...skills }),
    policy: policy ?? PolicyService.cloud(options),
    audit: audit ?? AuditService.cloud(options),
    review,
  });
  onTestFinished(() => pawly.close());
  return { pawly, runs, spoolDir: options.spoolDir };
}

export const REFUND = { capability: "issue_refund", args: { order_id: "A-1", amount: 40 } };
export const REPLY = { capability: "safe_reply", args: { text: "Hello" } };

import { Rules } from "../core/action/rules.ts";
import type { GateMemory } from "../core/gate/gate-memory.ts";
import type { GateServices, Runner } from "../core/gate/services.ts";
import type { Pawprint } from "../core/pawprint/pawprint.ts";
import type { Usage } from "../core/policy/decision.ts";
import { projectOfKey } from "../core/protocol/keys.ts";
import { Refusal } from "../core/refusal.ts";
import type { AuditService } from "./audit/audit-service.ts";
import { FileSink } from "./audit/file-sink.ts";
import { AuditJournal } from "./audit/journal.ts";
import { CloudAuthority } from "./cloud/cloud-authority.ts";
import { borrowClient } from "./cloud/console-client.ts";
import { oneConsole, settingsOf } from "./cloud/options.ts";
import { newActionId, randomId, sha256 } from "./crypto.ts";
import { entryOf } from "./entry-of.ts";
import { LocalAuthority } from "./local/local-authority.ts";
import { sharedMemory, type Memory } from "./local/memory.ts";
import { PolicyService } from "./policy-service.ts";
import type { LocalReviewer } from "./review/reviewer.ts";
import { sessions } from "./session/current.ts";
import { CloudSkills } from "./skills/cloud-skills.ts";
import { uploadOf } from "./uploaded-file.ts";
import type { SkillService } from "./skills/skill-service.ts";

export interface Parts {
  agent: string;
  /** Undefined for a managed agent. */
  pawprint: Pawprint | undefined;
  skills: SkillService;
  /** Undefined for the local policy that all Pawlys of the process share. */
  policy: PolicyService | undefined;
  audit: AuditService | undefined;
  review: LocalReviewer | undefined;
}

export interface Assembly {
  services: GateServices;
  gateMemory: GateMemory;
  runner: Runner;
  /** The rules for a decision that can't wait for the console. */
  rulesAtHand(): Rules;
  usage?: Usage;
  flush(): Promise<boolean>;
  close(): Promise<void>;
}

const compiled = new WeakMap<Pawprint, Rules>();

function rulesOf(pawprint: Pawprint): Rules {
  return entryOf(
    compiled,
    pawprint,
    () => new Rules({ file: { pawprint, hash: uploadOf(pawprint).hash } }, sha256),
  );
}

/**
 * Plugs the chosen services together. Whatever holds a socket, a file or a timer is shared with other Pawlys, so
 * one that is never closed costs nothing. Throws a Refusal when a key is missing.
 */
export function assemble(parts: Parts): Assembly {
  const { agent, pawprint, skills, policy = PolicyService.local(), audit, review } = parts;
  if (policy.cloud && review) {
    throw new TypeError("Under cloud policy people review in the console, so `review` can't be set.");
  }
  if (!policy.cloud && !pawprint) {
    throw new TypeError("A managed agent has no file, so it needs `policy: PolicyService.cloud()`.");
  }
  const fileRules = pawprint && rulesOf(pawprint);
  const clouds = [policy.cloud, audit?.cloud, skills.cloud];
  const cloud = clouds.some(Boolean) ? settingsOf(oneConsole(...clouds), agent) : undefined;
  if (cloud?.apiKey === "") {
    throw new Refusal("missing_api_key", "No project key was given, and PAWLY_API_KEY is not set.");
  }

  const borrowed =
    cloud &&
    (policy.cloud ?? audit?.cloud) &&
    borrowClient({ settings: cloud, agent, policy: policy.cloud && { file: fileRules?.sources.file } });
  const connection = borrowed?.value.connection;
  const sinks = audit?.sinks ?? [];
  const mode = audit?.cloud || (connection && !audit) ? "cloud" : audit ? "local" : "none";
  const journal = new AuditJournal({ mode, sinks, outbox: connection?.outbox });

  let authority: CloudAuthority | LocalAuthority;
  let memory: Memory;
  let atHand: Pick<Assembly, "rulesAtHand" | "usage">;
  if (policy.cloud && cloud && borrowed) {
    const client = borrowed.value;
    const { known } = client;
    memory = client.memory;
    const { leaseMs, fallsBack } = policy.cloud;
    const fallback = fallsBack ? { rules: fileRules } : undefined;
    authority = new CloudAuthority({ agent, settings: cloud, client, journal, leaseMs, fallback });
    // With no file, even `decide` has nothing to go by until the console has answered.
    if (!fileRules) Promise.resolve(authority.rules()).catch(() => {});
    atHand = { rulesAtHand: () => (known.stamp === undefined && fileRules ? fileRules : known.rules()) };
  } else {
    const auditPath = sinks.find((sink) => sink instanceof FileSink)?.path;
    const project = audit?.cloud && cloud && projectOfKey(cloud.apiKey);
    memory = sharedMemory({ agent, auditPath, policy: parts.policy, project });
    const rules = (): Rules => fileRules as Rules;
    const local = new LocalAuthority({
      agent,
      rules,
      journal,
      reviewer: review,
      memory,
      linkTo: connection?.linkTo,
    });
    authority = local;
    atHand = { rulesAtHand: () => local.rules(), usage: (bucket, windowMs) => local.used(bucket, windowMs) };
  }

  const catalog = cloud && skills.cloud && new CloudSkills(skills, { settings: cloud, agent, pawprint });
  return {
    gateMemory: memory.gate,
    runner: catalog ?? skills,
    services: {
      agent,
      authority,
      journal,
      router: policy.router,
      fileRules,
      digest: sha256,
      randomId,
      session: () => sessions.getStore(),
      newActionId,
    },
    ...atHand,
    flush: async () => {
      await catalog?.flush();
      return (await connection?.flush()) ?? true;
    },
    close: async () => {
      await catalog?.close();
      await authority.close();
      // Where others keep the connection open, this one's records must still go out.
      if (!(await borrowed?.release())) await connection?.flush();
      await journal.close();
      if (memory.users === 0) memory.gate.forgetSecrets();
    },
  };
}

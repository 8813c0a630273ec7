import { Rules } from "../core/action/rules.ts";
import type { GateServices, Runner } from "../core/gate/services.ts";
import type { Pawprint } from "../core/pawprint/pawprint.ts";
import type { Usage } from "../core/policy/decision.ts";
import { projectOfKey } from "../core/protocol/keys.ts";
import { Refusal } from "../core/refusal.ts";
import type { AuditService } from "./audit/audit-service.ts";
import { FileSink } from "./audit/file-sink.ts";
import { AuditJournal } from "./audit/journal.ts";
import { CloudAuthority } from "./cloud/cloud-authority.ts";
import { Connection } from "./cloud/connection.ts";
import { KnownPolicy } from "./cloud/known-policy.ts";
import { oneConsole, settingsOf } from "./cloud/options.ts";
import { newActionId, randomId, sha256 } from "./crypto.ts";
import { LocalAuthority } from "./local/local-authority.ts";
import { sharedMemory } from "./local/memory.ts";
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
  runner: Runner;
  /** The rules for a decision that can't wait for the console. */
  rulesAtHand(): Rules;
  usage?: Usage;
  flush(): Promise<boolean>;
  close(): Promise<void>;
}

/** Plugs the chosen services together. Throws a Refusal when a key is missing. */
export function assemble(parts: Parts): Assembly {
  const { agent, pawprint, skills, policy = PolicyService.local(), audit, review } = parts;
  if (policy.cloud && review) {
    throw new TypeError("Under cloud policy people review in the console, so `review` can't be set.");
  }
  const file = pawprint && { pawprint, ...uploadOf(pawprint) };
  const fileRules = file && new Rules({ file }, sha256);
  const clouds = [policy.cloud, audit?.cloud, skills.cloud];
  const cloud = clouds.some(Boolean) ? settingsOf(oneConsole(...clouds), agent) : undefined;
  if (cloud?.apiKey === "") {
    throw new Refusal("missing_api_key", "No project key was given, and PAWLY_API_KEY is not set.");
  }

  const known = policy.cloud && new KnownPolicy(agent, file);
  const upload = known && file && { hash: file.hash, source: file.source };
  const connection =
    cloud &&
    (policy.cloud ?? audit?.cloud) &&
    new Connection({ settings: cloud, agent, file: upload, known });
  const sinks = audit?.sinks ?? [];
  const mode = audit?.cloud || (connection && !audit) ? "cloud" : audit ? "local" : "none";
  const journal = new AuditJournal({ mode, sinks, outbox: connection?.outbox });

  let authority: CloudAuthority | LocalAuthority;
  let atHand: Pick<Assembly, "rulesAtHand" | "usage">;
  if (policy.cloud && cloud && connection && known) {
    const { leaseMs, fallsBack } = policy.cloud;
    const fallback = fallsBack ? { rules: fileRules } : undefined;
    authority = new CloudAuthority({ agent, settings: cloud, connection, known, journal, leaseMs, fallback });
    // With no file, even `decide` has nothing to go by until the console has answered.
    if (!fileRules) Promise.resolve(authority.rules()).catch(() => {});
    atHand = { rulesAtHand: () => (known.stamp === undefined && fileRules ? fileRules : known.rules()) };
  } else if (fileRules) {
    const rules = (): Rules => fileRules;
    const auditPath = sinks.find((sink) => sink instanceof FileSink)?.path;
    const local = new LocalAuthority({
      agent,
      rules,
      journal,
      reviewer: review,
      memory: sharedMemory({
        agent,
        auditPath,
        policy: parts.policy,
        project: audit?.cloud && cloud && projectOfKey(cloud.apiKey),
      }),
      linkTo: connection?.linkTo,
    });
    authority = local;
    atHand = { rulesAtHand: () => local.rules(), usage: (bucket, windowMs) => local.used(bucket, windowMs) };
  } else {
    throw new TypeError("A managed agent has no file, so it needs `policy: PolicyService.cloud()`.");
  }

  const catalog = cloud && skills.cloud && new CloudSkills(skills, { settings: cloud, agent, pawprint });
  return {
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
      await connection?.close();
      await journal.close();
    },
  };
}

import { z } from "zod";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import { isoTime } from "@/lib/db/database.ts";
import { topics } from "@/lib/db/signals.ts";
import { changeUnderLock } from "@/lib/ledger/change-under-lock.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { instant, wholePage, type Page } from "@/lib/platform/fields.ts";
import { isAccepted, isAcceptedSql, MOST_WAITING } from "./accepted-agents.ts";

export const waitingAgentSchema = z
  .object({
    agent: z.string(),
    key: z.string().describe("The name of the key that it last asked with."),
    asked_at: instant,
  })
  .meta({ id: "WaitingAgent" });
export type WaitingAgent = z.infer<typeof waitingAgentSchema>;

export const acceptanceSchema = z.object({ agent: z.string(), accepted: z.boolean() });
export type Acceptance = z.infer<typeof acceptanceSchema>;

const WAITING = `
  SELECT w.agent, k.name AS key, ${isoTime("w.asked_at")} AS asked_at
  FROM waiting_agents w JOIN project_keys k ON k.id = w.key_id
  WHERE w.project_id = $1 AND NOT ${isAcceptedSql("w.agent")}
  ORDER BY w.asked_at DESC LIMIT ${MOST_WAITING}`;

export const listWaitingAgents = operation(
  "pawprints:read",
  async ({ platform, project }: ProjectScope, _input: object): Promise<Page<WaitingAgent>> =>
    wholePage(await platform.db.sql<WaitingAgent>(WAITING, [project.id])),
);

export const getAcceptance = operation(
  "pawprints:read",
  async ({ platform, project }: ProjectScope, { agent }: { agent: string }): Promise<Acceptance> => ({
    agent,
    accepted: await isAccepted(platform.db, project.id, agent),
  }),
);

export const acceptAgent = operation(
  "pawprints:publish",
  (scope: ProjectScope, { agent }: { agent: string }): Promise<Acceptance> => {
    const projectId = scope.project.id;
    return changeUnderLock(scope.platform, projectId, [topics.project(projectId)], async (tx) => {
      const row = { projectId, agent };
      await tx.prisma.waitingAgent.deleteMany({ where: row });
      const { count } = await tx.prisma.acceptedAgent.createMany({ data: [row], skipDuplicates: true });
      if (count > 0)
        await recordChange(tx, projectId, {
          type: "agent_accepted",
          actor: personOf(scope),
          data: { agent },
        });
      return { agent, accepted: true };
    });
  },
);

/** The agent stays refused, and is listed again if it asks again. */
export const dismissAgent = operation(
  "pawprints:publish",
  async (
    { platform, project }: ProjectScope,
    { agent }: { agent: string },
  ): Promise<Record<string, never>> => {
    await platform.db.prisma.waitingAgent.deleteMany({ where: { projectId: project.id, agent } });
    platform.signals.send([topics.project(project.id)]);
    return {};
  },
);

import { z } from "zod";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import { topics } from "@/lib/db/signals.ts";
import { changeUnderLock } from "@/lib/ledger/change-under-lock.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { agentId, instant, wholePage, type Page } from "@/lib/platform/fields.ts";

// Strict, or a mistyped `agent` would switch the whole project.
export const pauseInput = z.strictObject({
  paused: z.boolean(),
  agent: agentId.nullish().describe("Leave it out for the whole project."),
});

export const pauseSchema = z
  .object({
    agent: z.string().nullable().describe("Null for the whole project."),
    by: z.string(),
    at: instant,
  })
  .meta({ id: "Pause" });
export type PauseView = z.infer<typeof pauseSchema>;

export const listPauses = operation(
  "reviews:read",
  async ({ platform, project }: ProjectScope, _input: object): Promise<Page<PauseView>> => {
    const pauses = await platform.db.prisma.pause.findMany({
      where: { projectId: project.id, paused: true },
      orderBy: { agent: "asc" },
    });
    return wholePage(pauses.map(({ agent, by, at }) => ({ agent: agent || null, by, at: at.toISOString() })));
  },
);

/** Its event moves the ledger's head, so no batch that read the old state can commit after it. */
export const switchPause = operation(
  "agents:pause",
  async (scope: ProjectScope, input: z.infer<typeof pauseInput>): Promise<Page<PauseView>> => {
    const { platform, project } = scope;
    const { paused } = input;
    const key = { projectId: project.id, agent: input.agent ?? "" };
    const wakes = [topics.policy(project.id), topics.project(project.id)];
    await changeUnderLock(platform, project.id, wakes, async (tx) => {
      const where = { projectId_agent: key };
      const was = await tx.prisma.pause.findUnique({ where });
      if ((was?.paused ?? false) === paused) return;
      const state = { paused, switches: (was?.switches ?? 0) + 1, by: scope.user.email, at: new Date() };
      await tx.prisma.pause.upsert({ where, create: { ...key, ...state }, update: state });
      const data = { agent: input.agent ?? null };
      await recordChange(tx, project.id, {
        type: paused ? "paused" : "resumed",
        actor: personOf(scope),
        data,
      });
    });
    return listPauses(scope, {});
  },
);

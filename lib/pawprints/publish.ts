import { z } from "zod";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import { topics } from "@/lib/db/signals.ts";
import { changeUnderLock } from "@/lib/ledger/change-under-lock.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { MAX_NOTE_LENGTH } from "@/sdk/src/core/protocol/limits.ts";
import { acceptRecordedAgents } from "./accepted-agents.ts";
import { revisionOf } from "./drafts.ts";
import { readSource } from "./read-source.ts";
import { getVersion, versionNumber } from "./versions.ts";

const common = {
  base_version: z.int().min(0).optional().describe("The version that this one replaces; 0 for the first."),
  note: z
    .string()
    .max(MAX_NOTE_LENGTH)
    .refine((text) => !/[\0\p{Cs}]/u.test(text), "must not hold NUL or broken characters")
    .optional()
    .describe("What changed, and why."),
};

export const publishInput = z.object({
  source: z.string().describe("The Pawprint, as YAML or JSON."),
  ...common,
  pushed: z.boolean().optional().describe("Set by `pawly push`: the text came from a file."),
});
export const rollbackInput = z.object({
  version: versionNumber.describe("The one to bring back."),
  ...common,
});

export const publishedSchema = z.object({ agent: z.string(), version: z.int() });
export type Published = z.infer<typeof publishedSchema>;

type Publication = z.infer<typeof publishInput> & { agent: string };

export const publishPawprint = operation("pawprints:publish", (scope: ProjectScope, input: Publication) =>
  publish(scope, input),
);

/** History only grows: the old text becomes the newest version. */
export const rollBackPawprint = operation(
  "pawprints:publish",
  async (
    scope: ProjectScope,
    input: z.infer<typeof rollbackInput> & { agent: string },
  ): Promise<Published> => {
    const { source } = await getVersion(scope, { agent: input.agent, version: String(input.version) });
    return publish(scope, { ...input, source }, input.version);
  },
);

async function publish(scope: ProjectScope, input: Publication, restores?: number): Promise<Published> {
  const { platform, project, user } = scope;
  const { agent, source, base_version, pushed } = input;
  const note = input.note?.trim() || undefined;
  readSource(source, agent);
  const wakes = [topics.policy(project.id), topics.project(project.id)];
  const version = await changeUnderLock(platform, project.id, wakes, async (tx) => {
    const where = { projectId: project.id, agent };
    const latest =
      (await tx.prisma.pawprintVersion.aggregate({ where, _max: { version: true } }))._max.version ?? 0;
    if (base_version !== undefined && base_version !== latest) {
      refuse("stale_version", `The latest version is ${latest}, not ${base_version}. Start from that one.`);
    }
    const version = latest + 1;
    await acceptRecordedAgents(tx, project.id);
    await tx.prisma.pawprintVersion.create({
      data: { ...where, version, source, publishedBy: user.id, note, restores, pushed },
    });
    await tx.prisma.pawprintDraft.deleteMany({
      where: { ...where, userId: user.id, revision: revisionOf(source) },
    });
    const data = { agent, version, hash: sha256(source), ...(restores && { restores }) };
    await recordChange(tx, project.id, { type: "pawprint_published", actor: personOf(scope), data });
    return version;
  });
  return { agent, version };
}

import { z } from "zod";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import { topics } from "@/lib/db/signals.ts";
import { lockLedger } from "@/lib/ledger/head.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { readSource } from "./read-source.ts";

export const publishInput = z.object({
  source: z.string().describe("The Pawprint, as YAML or JSON."),
  base_version: z.int().min(0).optional().describe("The version that this one replaces; 0 for the first."),
});

export const publishedSchema = z.object({ agent: z.string(), version: z.int() });

export const publishPawprint = operation(
  "pawprints:publish",
  async (
    scope: ProjectScope,
    input: z.infer<typeof publishInput> & { agent: string },
  ): Promise<z.infer<typeof publishedSchema>> => {
    const { platform, project } = scope;
    const { agent, source, base_version } = input;
    readSource(source, agent);
    const version = await platform.db.transaction(async (tx) => {
      await lockLedger(tx, project.id);
      const where = { projectId: project.id, agent };
      const latest =
        (await tx.prisma.pawprintVersion.aggregate({ where, _max: { version: true } }))._max.version ?? 0;
      if (base_version !== undefined && base_version !== latest) {
        refuse("stale_version", `The latest version is ${latest}, not ${base_version}. Start from that one.`);
      }
      const version = latest + 1;
      await tx.prisma.pawprintVersion.create({
        data: { ...where, version, source, publishedBy: scope.user.id },
      });
      const data = { agent, version, hash: sha256(source) };
      await recordChange(tx, project.id, { type: "pawprint_published", actor: personOf(scope), data });
      return version;
    });
    platform.signals.send([topics.policy(project.id)]);
    return { agent, version };
  },
);

import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { findAction } from "@/lib/actions/find-action.ts";
import type { Platform } from "@/lib/platform/platform.ts";

const PRESENT_FOR_MS = 12_000;

export const presenceInput = z.object({
  looking: z.boolean().default(true).describe("Say it every few seconds while the request is in view."),
});

export const presenceSchema = z.object({
  others: z.array(z.string()).describe("Who else is looking, by email."),
});

export const lookAtReview = operation(
  "reviews:read",
  async (
    scope: ProjectScope,
    { action_id, looking }: z.infer<typeof presenceInput> & { action_id: string },
  ): Promise<z.infer<typeof presenceSchema>> => {
    const { platform, project, user } = scope;
    await findAction(scope, action_id);
    const place = { actionId: action_id, projectId: project.id };
    const until = new Date(looking ? Date.now() + PRESENT_FOR_MS : 0);
    await platform.db.prisma.reviewViewer.upsert({
      where: { actionId_projectId_userId: { ...place, userId: user.id } },
      create: { ...place, userId: user.id, email: user.email, until },
      update: { until },
    });
    const others = await platform.db.prisma.reviewViewer.findMany({
      where: { ...place, userId: { not: user.id }, until: { gt: new Date() } },
      orderBy: { email: "asc" },
    });
    return { others: others.map(({ email }) => email) };
  },
);

export async function forgetViewers({ db }: Platform): Promise<void> {
  await db.prisma.reviewViewer.deleteMany({ where: { until: { lt: new Date() } } });
}

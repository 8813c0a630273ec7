import { z } from "zod";
import { can } from "@/lib/access/permissions.ts";
import { reviewersOf, type ProjectReviewers } from "@/lib/access/reviewers.ts";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import type { Grant } from "@/lib/db/generated/client.ts";
import { topics } from "@/lib/db/signals.ts";
import { changeUnderLock } from "@/lib/ledger/change-under-lock.ts";
import { grantTermsSchema } from "@/lib/ledger/schemas.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { instant, wholePage, type Page } from "@/lib/platform/fields.ts";
import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import type { GrantDefinition } from "./live-grants.ts";
import { revoke } from "./revoke.ts";

const LISTED_FOR_MS = 7 * DAY_MS;

export const grantSchema = grantTermsSchema
  .extend({
    status: z
      .enum(["active", "used_up", "expired", "revoked", "lapsed"])
      .describe("`lapsed` while its maker can't decide in this project."),
    agent: z.string(),
    capability: z.string(),
    action_id: z.string().describe("The approved action that it was made from."),
    uses: z.int(),
    created_at: instant,
  })
  .meta({ id: "Grant" });
export type GrantView = z.infer<typeof grantSchema>;

function statusOf(grant: Grant, makerId: string, { people }: ProjectReviewers): GrantView["status"] {
  if (grant.revokedAt) return "revoked";
  if (grant.uses >= grant.maxUses) return "used_up";
  if (grant.expiresAt <= new Date()) return "expired";
  return people.some(({ id }) => id === makerId) ? "active" : "lapsed";
}

function viewOf({ role }: ProjectScope, grant: Grant, reviewers: ProjectReviewers): GrantView {
  const { terms, capability, condition } = JSON.parse(grant.definition) as GrantDefinition;
  const { agent, actionId: action_id, uses } = grant;
  const status = statusOf(grant, terms.by.id, reviewers);
  return {
    ...terms,
    condition: can(role, "reviews:decide") ? condition : terms.condition,
    status,
    agent,
    capability,
    action_id,
    uses,
    created_at: grant.createdAt.toISOString(),
  };
}

/** Those of the last week, newest first. The ledger has the older ones. */
export const listGrants = operation(
  "reviews:read",
  async (scope: ProjectScope, _input: object): Promise<Page<GrantView>> => {
    const { platform, project } = scope;
    const grants = await platform.db.prisma.grant.findMany({
      where: { projectId: project.id, expiresAt: { gt: new Date(Date.now() - LISTED_FOR_MS) } },
      orderBy: { createdAt: "desc" },
    });
    const reviewers = await reviewersOf(platform.db, project.id);
    return wholePage(grants.map((grant) => viewOf(scope, grant, reviewers)));
  },
);

/** Any reviewer may, since it only sends calls back to review. */
export const revokeGrant = operation(
  "reviews:decide",
  async (scope: ProjectScope, { grant_id }: { grant_id: string }): Promise<GrantView> => {
    const { platform, project } = scope;
    const revoked = await changeUnderLock(platform, project.id, [topics.project(project.id)], async (tx) => {
      const grant = await tx.prisma.grant.findFirst({ where: { id: grant_id, projectId: project.id } });
      if (!grant) refuse("not_found", "This project has no such grant.");
      return grant.revokedAt ? grant : revoke(tx, personOf(scope), grant);
    });
    return viewOf(scope, revoked, await reviewersOf(platform.db, project.id));
  },
);

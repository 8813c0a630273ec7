import { z } from "zod";
import { hashPassword, newPassword } from "@/lib/access/passwords.ts";
import { personOf, publicOperation } from "@/lib/access/scope.ts";
import { teamChange } from "@/lib/access/team-change.ts";
import { issueOwnToken } from "@/lib/access/user-tokens.ts";
import type { Queryable } from "@/lib/db/database.ts";
import { issueKey } from "@/lib/keys/issue-key.ts";
import { openLedger } from "@/lib/ledger/head.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { displayName, email } from "@/lib/platform/fields.ts";
import { isSameSecret, newId } from "@/lib/platform/ids.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { foundProject } from "@/lib/projects/projects.ts";

export const setUpInput = z.object({
  setup_token: z.string(),
  email,
  password: newPassword,
  project: displayName,
  issue_user_token: z
    .boolean()
    .default(true)
    .describe("The first-run page signs in instead, and needs none."),
});

export const setUpResult = z.object({
  project_id: z.string(),
  api_key: z.string(),
  user_token: z.string().optional(),
});
export type SetUpResult = z.infer<typeof setUpResult>;

export async function isSetUp({ db: { prisma } }: { db: Queryable }): Promise<boolean> {
  return (await prisma.organisation.count()) > 0;
}

export function isSetupToken({ setupToken }: Platform, given: string): boolean {
  return isSameSecret(given.trim(), setupToken);
}

async function refuseSecondSetUp(db: Queryable): Promise<void> {
  if (await isSetUp({ db })) refuse("already_set_up", "This console is already set up. Sign in instead.");
}

/** Makes the owner, the first project and its key. It works once. */
export const setUp = publicOperation(
  async ({ platform }, input: z.infer<typeof setUpInput>): Promise<SetUpResult> => {
    await refuseSecondSetUp(platform.db);
    if (!isSetupToken(platform, input.setup_token)) {
      refuse(
        "wrong_setup_token",
        "The set-up token is wrong. Open the link that the console printed when it started.",
      );
    }
    const passwordHash = await hashPassword(input.password);
    return platform.db.transaction(async (tx) => {
      await tx.sql("LOCK TABLE organisations IN EXCLUSIVE MODE");
      await refuseSecondSetUp(tx);
      const organisationId = newId("org");
      const membership = {
        create: { role: "owner", organisation: { create: { id: organisationId } } },
      } as const;
      const user = await tx.prisma.user.create({
        data: { id: newId("usr"), email: input.email, passwordHash, membership },
      });
      const owner = personOf({ user });
      await openLedger(tx, organisationId);
      const change = teamChange(tx, organisationId, owner);
      await change.record("console_set_up", {});
      const project = await foundProject(tx, owner, { organisationId, name: input.project });
      const { api_key } = await issueKey(tx, owner, { projectId: project.id, name: "First key" });
      const token = input.issue_user_token ? await issueOwnToken(change, "Set-up") : undefined;
      return { project_id: project.id, api_key, user_token: token?.user_token };
    });
  },
);

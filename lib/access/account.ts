import { z } from "zod";
import { topics } from "@/lib/db/signals.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { hashPassword, newPassword, verifyPassword } from "./passwords.ts";
import { ROLES } from "./permissions.ts";
import { operation, type UserScope } from "./scope.ts";
import { changeTeamAs } from "./team-change.ts";
import { allowance, countAttempt, forgiveAttempt } from "./throttle.ts";

export const accountSchema = z
  .object({ id: z.string(), email: z.string(), role: z.enum(ROLES), has_password: z.boolean() })
  .meta({ id: "Account" });
export type AccountView = z.infer<typeof accountSchema>;

export const changePasswordInput = z.object({ current_password: z.string(), password: newPassword });

async function passwordHashOf({ platform, user }: UserScope): Promise<string | null> {
  return (await platform.db.prisma.user.findUniqueOrThrow({ where: { id: user.id } })).passwordHash;
}

export const getAccount = operation(
  "account:manage",
  async (scope: UserScope, _input: object): Promise<AccountView> => ({
    ...scope.user,
    role: scope.role,
    has_password: (await passwordHashOf(scope)) !== null,
  }),
);

export const changePassword = operation(
  "account:manage",
  async (scope: UserScope, input: z.infer<typeof changePasswordInput>): Promise<Record<string, never>> => {
    const { platform, user, sessionId } = scope;
    const oldHash =
      (await passwordHashOf(scope)) ??
      refuse("no_password", "You sign in through single sign-on, and have no password to change.");
    const allowances = [allowance(10, "password change", user.id)];
    await countAttempt(platform.db, allowances);
    if (!(await verifyPassword(input.current_password, oldHash))) refusePassword();
    await forgiveAttempt(platform.db, allowances);

    const passwordHash = await hashPassword(input.password);
    return changeTeamAs(scope, "account:manage", async ({ tx: { prisma }, record, wake }) => {
      const { count } = await prisma.user.updateMany({
        where: { id: user.id, passwordHash: oldHash },
        data: { passwordHash, credentialsChangedAt: new Date() },
      });
      if (count === 0) refusePassword();
      await prisma.session.deleteMany({ where: { userId: user.id, id: { not: sessionId ?? "" } } });
      await record("password_changed", {});
      wake(topics.access(user.id));
      return {};
    });
  },
);

function refusePassword(): never {
  refuse("wrong_password", "The current password is wrong.");
}

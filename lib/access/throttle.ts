import { onlyRow, type Database } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { sha256 } from "@/lib/platform/ids.ts";

/** Next hides the socket from its routes, so the server passes the address on, over whatever a client sent. */
export const PEER_HEADER = "x-pawly-peer";

const WINDOW_MINUTES = 15;

const COUNT_ATTEMPT = `
  INSERT INTO sign_in_throttles AS t (subject, attempts, resets_at)
  VALUES ($1, 1, now() + interval '${WINDOW_MINUTES} minutes')
  ON CONFLICT (subject) DO UPDATE SET
    attempts = CASE WHEN t.resets_at <= now() THEN 1 ELSE t.attempts + 1 END,
    resets_at = CASE WHEN t.resets_at <= now() THEN excluded.resets_at ELSE t.resets_at END
  RETURNING attempts`;

export interface Allowance {
  subject: string;
  most: number;
}

/** At most so many attempts in a window, by whatever `parts` name together. */
export function allowance(most: number, ...parts: (string | null)[]): Allowance {
  return { subject: sha256(JSON.stringify(parts)), most };
}

/** Count before the check, so that attempts made side by side can't slip past the limit. */
export async function countAttempt({ sql }: Database, allowances: Allowance[]): Promise<void> {
  for (const { subject, most } of allowances) {
    const { attempts } = onlyRow(await sql<{ attempts: number }>(COUNT_ATTEMPT, [subject]));
    if (attempts > most)
      refuse("too_many_attempts", `Too many attempts. Try again in ${WINDOW_MINUTES} minutes.`);
  }
}

/** For where only failures count. */
export async function forgiveAttempt({ prisma }: Database, allowances: Allowance[]): Promise<void> {
  await prisma.signInThrottle.updateMany({
    where: { subject: { in: allowances.map(({ subject }) => subject) } },
    data: { attempts: { decrement: 1 } },
  });
}

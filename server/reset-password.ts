// Prints a reset link. It opens no database, so it works while the console holds the embedded one's lock.
import { existsSync } from "node:fs";
import { secretOfFolder, secretPath } from "@/lib/db/data-folder.ts";
import { readConfig, StartupError } from "@/lib/platform/config.ts";
import { email as emailField } from "@/lib/platform/fields.ts";
import { RESET_MINUTES, resetLink } from "@/lib/teams/reset-link.ts";
import { localUrlOf } from "./listen.ts";

function linkFor(email: string): string {
  const { secret, dataDir, publicUrl, host, port } = readConfig(process.env);
  // A secret made here would sign links that no console takes.
  if (!secret && !existsSync(secretPath(dataDir))) {
    throw new StartupError(
      `${dataDir} holds no secret. Set PAWLY_DATA_DIR or PAWLY_SECRET as the console has them.`,
    );
  }
  const url = publicUrl ?? localUrlOf(host, port);
  return resetLink(url, secret ?? secretOfFolder(dataDir), { email, via: "command", madeAt: Date.now() });
}

try {
  const { data: email } = emailField.safeParse(process.argv[2]);
  if (!email || process.argv.length > 3)
    throw new StartupError("Give one email: npm run reset-password -- EMAIL");
  console.log(
    `If ${email} is a member, this link sets their password. It works once, for ${RESET_MINUTES} minutes:\n\n  ${linkFor(email)}\n`,
  );
} catch (error) {
  if (!(error instanceof StartupError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}

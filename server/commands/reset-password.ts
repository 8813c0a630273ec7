import { givenSecret } from "@/lib/db/data-folder.ts";
import { StartupError } from "@/lib/platform/config.ts";
import { email as emailField } from "@/lib/platform/fields.ts";
import { RESET_MINUTES, resetLink } from "@/lib/teams/reset-link.ts";
import { localUrlOf } from "../listen.ts";
import type { Command } from "./command.ts";

/** It opens no database, so it works while the console holds the embedded one's lock. */
export const command: Command = (config, _root, given) => {
  const { data: email } = emailField.safeParse(given);
  if (!email) throw new StartupError("Give a member's email: reset-password EMAIL");
  const url = config.publicUrl ?? localUrlOf(config.host, config.port);
  const link = resetLink(url, givenSecret(config), { email, via: "command", madeAt: Date.now() });
  console.log(
    `If ${email} is a member, this link sets their password. It works once, for ${RESET_MINUTES} minutes:\n\n  ${link}\n`,
  );
};

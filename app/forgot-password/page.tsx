import type { ReactNode } from "react";
import { runningPlatform } from "@/app/_server/visitor.ts";
import { ForgotPassword } from "@/components/account/forgot-password.tsx";
import { CopyBlock } from "@/components/ui/copy-block.tsx";
import { Doorway, DoorwayLink } from "@/components/ui/doorway.tsx";
import { canSendMail } from "@/lib/mail/send-mail.ts";
import { RESET_MINUTES, resetCommand } from "@/lib/teams/reset-link.ts";

export const metadata = { title: "Reset your password" };

export default async function ForgotPasswordPage(): Promise<ReactNode> {
  const platform = await runningPlatform();
  const byMail = canSendMail(platform);
  const lead = byMail
    ? `You will get a link by mail. It works once, for ${RESET_MINUTES} minutes.`
    : "This console can't send mail. Ask whoever runs it for a link, which this command prints.";
  return (
    <Doorway title="Reset your password" lead={lead}>
      {byMail ? <ForgotPassword /> : <CopyBlock label="command" text={resetCommand(platform)} />}
      <DoorwayLink href="/sign-in">Back to sign-in</DoorwayLink>
    </Doorway>
  );
}

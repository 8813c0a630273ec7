import { reviewersOf } from "@/lib/access/reviewers.ts";
import { canSendMail, NO_MAIL_SERVER, sendMail } from "@/lib/mail/send-mail.ts";
import { consoleUrl } from "@/lib/platform/platform.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { composeMessage } from "../messages/compose.ts";
import { emailOf } from "../messages/email-text.ts";
import { oneLine } from "../messages/inert-text.ts";
import { ANSWERED_ALREADY, skipped, type Result, type Sender } from "./sender.ts";

/** RFC 4954. Servers give it in answer to a recipient too, though it says nothing about them. */
const SIGN_IN_REQUIRED = 530;

export const sendEmail: Sender = async (platform, { projectId }, delivery) => {
  if (!canSendMail(platform)) return { outcome: "try_again", detail: NO_MAIL_SERVER };
  const to = delivery.recipient ?? "";
  // A retry or a digest can come long after its reader has lost the right to see it.
  if (
    delivery.topic !== "test" &&
    !(await reviewersOf(platform.db, projectId)).people.some(({ name }) => name === to)
  ) {
    return skipped("This person no longer reviews in the project.");
  }
  const message = await composeMessage(platform, projectId, delivery);
  if (!message) return ANSWERED_ALREADY;
  const messageId = `<${delivery.id}@${new URL(consoleUrl(platform)).hostname}>`;
  return sendMail(platform, { to, messageId, ...emailOf(message) }).then(
    () => ({ outcome: "delivered" }),
    failureOf,
  );
};

function failureOf(error: unknown): Result {
  const {
    responseCode = 0,
    command,
    response,
  } = error as { responseCode?: number; command?: string; response?: string };
  // Any other 5xx, such as a wrong password, is the operator's to mend, and the mail should then go out.
  const lasting =
    responseCode >= 500 && responseCode !== SIGN_IN_REQUIRED && (command === "RCPT TO" || command === "DATA");
  return {
    outcome: lasting ? "refused" : "try_again",
    responseStatus: responseCode || undefined,
    detail: response
      ? `The mail server answered: ${oneLine(response, 200)}`
      : `The mail server could not be reached (${(error as { code?: string }).code ?? oneLine(messageOf(error), 200)}).`,
  };
}

import type { Mail } from "@/lib/mail/send-mail.ts";
import type { Message } from "./message.ts";

export function emailOf({
  project,
  headline,
  paragraphs,
  entries,
  link,
}: Message): Pick<Mail, "subject" | "text"> {
  const blocks = [
    [headline],
    ...paragraphs,
    ...entries.map(({ text, url }) => [`- ${text}`, `  ${url}`]),
    [`${link.label}:`, link.url],
    ["-- ", `Sent by Pawly for the project ${project}. Opening a link decides nothing.`],
  ];
  return {
    // A mail program would decode `=?utf-8?…?=` in a subject into whatever characters it spells.
    subject: `[${project}] ${headline}`.replaceAll("=?", "= ?"),
    text: blocks.map((lines) => lines.join("\n")).join("\n\n"),
  };
}

import { shortened } from "@/lib/platform/shortened.ts";
import { defanged } from "./inert-text.ts";
import type { Link, Message } from "./message.ts";

const LONGEST_HEADER = 150;
const LONGEST_TEXT = 3_000;

/** Every mention and link in Slack's markup begins with `<`. */
export function slackEntities(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** A cut must not leave half of an entity. */
function escaped(text: string, most: number): string {
  return shortened(slackEntities(text), most).replace(/&[a-z]*…$/, "…");
}

/** Backticks and asterisks can't be escaped in `mrkdwn`, so nothing that an agent wrote is ever sent as that. */
function plain(text: string, most = LONGEST_TEXT): object {
  return { type: "plain_text", text: escaped(text, most), emoji: false };
}

/** Not a button, whose click Slack also reports to an app that an incoming webhook doesn't have. */
function linkText({ label, url }: Link): object {
  return { type: "mrkdwn", text: `<${url}|${label}>`, verbatim: true };
}

export function slackPayload({ project, headline, paragraphs, entries, link }: Message): object {
  return {
    // The fallback, for push notifications, has no plain_text form, and Slack looks in it for links and names.
    text: escaped(defanged(`[${project}] ${headline}`).replaceAll("@", "(at)"), LONGEST_TEXT),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "header", text: plain(headline, LONGEST_HEADER) },
      ...paragraphs.map((lines) => ({ type: "section", text: plain(lines.join("\n")) })),
      ...entries.map(({ text, url }) => ({
        type: "context",
        elements: [plain(text), linkText({ label: "Open", url })],
      })),
      { type: "section", text: linkText(link) },
      { type: "context", elements: [plain(`Pawly · ${project}`)] },
    ],
  };
}

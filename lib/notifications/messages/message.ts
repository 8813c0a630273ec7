import { recordedCall } from "@/lib/actions/recorded-call.ts";
import { consoleUrl, type Platform } from "@/lib/platform/platform.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { unanswered } from "@/sdk/src/core/action/judge.ts";
import { groupsEscalatedTo } from "../audience.ts";
import { inert } from "./inert-text.ts";

const MOST_ARGUMENTS = 6;
const MOST_REASONS = 3;
const LONGEST_TITLE = 120;
const LONGEST_VALUE = 200;

export interface Link {
  /** The console's own words. */
  label: string;
  url: string;
}

/** What people are told, by email or in Slack. Every text in it is one line, and inert. */
export interface Message {
  project: string;
  headline: string;
  /** Groups of lines. */
  paragraphs: string[][];
  /** The actions in a digest. */
  entries: { text: string; url: string }[];
  link: Link;
}

/** Only ever a page to read: deciding takes a signed-in POST. */
export function pageUrl(platform: Platform, projectId: string, ...steps: string[]): string {
  return [consoleUrl(platform), "p", projectId, ...steps].join("/");
}

export function titleOf({ record }: Action): string {
  return inert(record.headline?.title || record.request.call.capability, LONGEST_TITLE);
}

export function headlineOf(topic: string, action: Action): string {
  const lead = { "action.in_doubt": "In doubt", "review.escalated": "Escalated" }[topic] ?? "Review needed";
  return `${lead}: ${titleOf(action)}`;
}

function labelled(fields: [label: string, value: string | undefined][]): string[] {
  return fields.flatMap(([label, value]) => (value ? [`${label}: ${inert(value, LONGEST_VALUE)}`] : []));
}

export function paragraphsOf(action: Action): string[][] {
  const { capability, objective, args } = recordedCall(action);
  const { request, expires_at } = action.record;
  const waits = action.status === "pending";
  const reasons = waits ? unanswered(action.record.decision, action.record.approvals) : [];
  const groups = new Set(reasons.flatMap(({ reviewers }) => reviewers ?? []));
  const about = labelled([
    ["Agent", action.agent],
    ["Capability", capability],
    ["Goal", objective],
    ["On behalf of", request.on_behalf_of],
    ...reasons.slice(0, MOST_REASONS).map(({ message }): [string, string] => ["Why", message]),
    ["Reviewers", [...groups].join(", ")],
    ["Escalated to", waits ? groupsEscalatedTo(action.record).join(", ") : undefined],
    ["Expires", waits ? expires_at && new Date(expires_at).toUTCString() : undefined],
  ]);
  const entries = Object.entries(args);
  // The dash keeps an argument's name, which the agent chooses, from passing for one of the labels above.
  const shown = entries
    .slice(0, MOST_ARGUMENTS)
    .map(
      ([name, value]) =>
        `- ${inert(name, 40)}: ${inert(typeof value === "string" ? value : JSON.stringify(value), LONGEST_VALUE)}`,
    );
  const more = entries.length > shown.length ? [`and ${entries.length - shown.length} more`] : [];
  return [
    waits ? [] : ["It started, and no outcome was reported. Find out whether it happened, then settle it."],
    about,
    shown.length > 0 ? ["Arguments:", ...shown, ...more] : [],
  ].filter((lines) => lines.length > 0);
}

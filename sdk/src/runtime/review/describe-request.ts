import type { Json, JsonObject } from "../../core/json.ts";
import type { Reason } from "../../core/policy/decision.ts";
import { formatPath } from "../../core/policy/paths.ts";
import { placeholder } from "../../core/shield/spans.ts";
import type { ReviewRequest } from "./reviewer.ts";

/** A run of spaces this long could wrap what follows it into a line that looks like Pawly's own. */
const PADDING = / {20,}/g;

/** A value on one line, in quotes if it is text, and never cut. */
export function quote(value: Json): string {
  return JSON.stringify(value).replace(PADDING, (spaces) => `⟨${spaces.length} spaces⟩`);
}

/** A name as it is, unless it could be taken for more than a name. */
export function label(name: string): string {
  return /^[\p{L}\p{N}_.-]+$/u.test(name) ? name : quote(name);
}

/** The lines that show a request. The arguments come last, next to the question. */
export function describeRequest(request: ReviewRequest): string[] {
  const details = Object.entries({
    Summary: request.title,
    Goal: request.objective,
    Link: request.link,
    "On behalf of": request.on_behalf_of,
  }).flatMap(([name, value]) => (value ? [`  ${name}: ${quote(value)}`] : []));
  const background = Object.entries({ Context: request.context, Facts: request.facts ?? {} })
    .filter(([, fields]) => Object.keys(fields).length > 0)
    .flatMap(([heading, fields]) => describeFields(heading, fields));
  return [
    "",
    `${label(request.agent)} asks to run ${label(request.capability)}`,
    ...details,
    ...request.reasons.map(describeReason),
    `  Expires: ${request.expires_at} (${request.action_id})`,
    ...background,
    ...describeFields("Arguments", request.args),
    ...describePlaceholders(request),
  ];
}

function describePlaceholders({ secrets = [], placeholders = [] }: ReviewRequest): string[] {
  const masked = secrets
    .filter(({ path }) => path[0] === "args")
    .map(({ path, kind }) => ({ path, text: placeholder("secret", kind) }));
  return Object.entries({
    "Masked (the skill gets the real value)": masked,
    "Literal text (the skill gets the placeholder itself)": placeholders,
  }).flatMap(([heading, marks]) => {
    const places = marks.map(({ path, text }) => `${text} in ${label(formatPath(path.slice(0, 2)))}`);
    return places.length > 0 ? [`  ${heading}: ${[...new Set(places)].join(", ")}`] : [];
  });
}

export function describeFields(heading: string, fields: JsonObject): string[] {
  const lines = Object.entries(fields).map(([name, value]) => `    ${label(name)}: ${quote(value)}`);
  return [`  ${heading}:${lines.length > 0 ? "" : " none"}`, ...lines];
}

function describeReason({ message, line, reviewers }: Reason): string {
  return `  Why: ${quote(message)}${line ? ` (line ${line})` : ""}${reviewers ? `, for ${label(reviewers)}` : ""}`;
}

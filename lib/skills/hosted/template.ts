import { slackEntities } from "@/lib/notifications/messages/slack-payload.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";

export interface Values {
  args: JsonObject;
  actionId: string;
}

const PLACEHOLDER = /\{(action_id|args(?:\.[^{}|]+)?)(?:\|([^{}]*))?\}/g;
const ONLY_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);

export const FILTERS: Record<string, (value: Json, path: string) => string> = {
  slack: (value, path) => slackEntities(textOf(value, path)),
  comma: (value, path) => {
    const items = [value].flat().map((item) => textOf(item, path));
    return items.some((item) => item.includes(",")) ? wrong(path, "must not hold a comma") : items.join(",");
  },
};

export function wrong(path: string, fault: string): never {
  return refuse("invalid_arguments", `${path} ${fault}.`);
}

export function textOf(value: Json | undefined, path: string): string {
  if (value === undefined) wrong(path, "is required");
  if (typeof value === "object") wrong(path, "must be text, a number, true or false");
  return String(value).isWellFormed() ? String(value) : wrong(path, "holds half of a character");
}

/** Those in its texts. Keys are never filled in. */
export function placeholdersIn(template: Json | undefined): { path: string; filter?: string }[] {
  if (typeof template === "string")
    return [...template.matchAll(PLACEHOLDER)].map(([, path = "", filter]) => ({ path, filter }));
  return typeof template === "object" && template ? Object.values(template).flatMap(placeholdersIn) : [];
}

function valueAt({ args, actionId }: Values, path: string, filter: string | undefined): Json | undefined {
  const name = path.slice("args.".length);
  const own = Object.hasOwn(args, name) ? args[name] : undefined;
  const value = path === "action_id" ? actionId : path === "args" ? args : own;
  return value === undefined || filter === undefined ? value : FILTERS[filter]?.(value, path);
}

/** In one pass, so that a value which looks like a placeholder stays text. */
export function fillText(
  template: string,
  values: Values,
  escape: (text: string, path: string) => string = (text) => text,
): string {
  return template.replace(PLACEHOLDER, (_whole, path: string, filter: string | undefined) =>
    escape(textOf(valueAt(values, path, filter), path), path),
  );
}

/** A text that is one placeholder becomes the value, of whatever type, and is left out if there is none. */
export function fill(template: Json | undefined, values: Values): Json | undefined {
  if (typeof template === "string") {
    const [, path, filter] = ONLY_PLACEHOLDER.exec(template) ?? [];
    return path ? valueAt(values, path, filter) : fillText(template, values);
  }
  if (Array.isArray(template))
    return template.map((item) => fill(item, values)).filter((item) => item !== undefined);
  if (!isJsonObject(template)) return template;
  const filled = Object.entries(template).map(([key, field]) => [key, fill(field, values)]);
  return Object.fromEntries(filled.filter(([, field]) => field !== undefined));
}

import { isJsonObject, type Json, type JsonObject } from "../json.ts";
import type { Pawprint } from "../pawprint/pawprint.ts";
import { PRIVATE_FIELD } from "../pawprint/private-fields.ts";
import type { Route } from "../routing/router.ts";
import { isBare, isWildcard, matchesName, nameKey, patternParts } from "./names.ts";

/** What a model may see of a capability. */
export interface SkillCard {
  name: string;
  description?: string;
  input_schema?: JsonObject;
  output_schema?: JsonObject;
  public_usage_notes?: string[];
  public_skill_card?: Json;
}

/** Every name that a goal can land on, forbidden ones included, so that a forbidden goal lands nowhere else. */
export function routesOf(pawprints: readonly Pawprint[]): Route[] {
  const routes = new Map<string, Route>();
  const add = (name: string, description?: string): void => {
    const key = patternParts(name).join("*");
    const route = routes.get(key) ?? { name };
    if (description !== undefined) route.description ??= description;
    routes.set(key, route);
  };
  for (const { name, description } of pawprints.flatMap(({ capabilities }) => capabilities))
    add(name, description);

  const targets = pawprints
    .flatMap(({ boundaries }) => boundaries)
    .flatMap((entry) => entry.capabilities.map(({ text }) => ({ entry, text })));
  for (const { text } of targets) if (!isWildcard(text)) add(text);

  const names = [...routes.values()].map(({ name }) => name);
  for (const { entry, text } of targets) {
    if (!isWildcard(text) || entry.when || entry.boundary === "auto" || isBare(patternParts(text))) continue;
    // A pattern has no skill, so under ask_first it must not draw goals away from the names that it covers.
    if (entry.boundary === "never" || !names.some((name) => matchesName(text, name))) add(text);
  }
  return [...routes.values()];
}

/** One card for each declared capability. The first Pawprint to set a field supplies it. */
export function skillCardsOf(pawprints: readonly Pawprint[]): SkillCard[] {
  const cards = new Map<string, SkillCard>();
  for (const { capabilities, skill: shared } of pawprints) {
    for (const { name, description, input, skill } of capabilities) {
      const fields = Object.entries({
        description,
        input_schema: input,
        output_schema: skill?.output ?? shared?.output,
        public_usage_notes: skill?.usageNotes ?? shared?.usageNotes,
        public_skill_card: withoutPrivateFields(skill?.card ?? shared?.card),
      }).filter(([, value]) => value !== undefined);
      cards.set(nameKey(name), { name, ...Object.fromEntries(fields), ...cards.get(nameKey(name)) });
    }
  }
  return structuredClone([...cards.values()]);
}

function withoutPrivateFields<T extends Json | undefined>(value: T): T {
  if (Array.isArray(value)) return value.map(withoutPrivateFields) as T;
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).filter(([key]) => !PRIVATE_FIELD.test(key));
  return Object.fromEntries(fields.map(([key, field]) => [key, withoutPrivateFields(field)])) as T;
}

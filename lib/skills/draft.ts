import { z } from "zod";
import { refuse } from "@/lib/platform/errors.ts";
import { describeIssues, id } from "@/lib/platform/fields.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { skillName } from "./definition.ts";
import { checkDefinition } from "./hosted/check-definition.ts";
import { checkCredential, originOf } from "./hosted/credential.ts";
import { credentialSchema, hostedDefinitionSchema, type HostedDefinition } from "./hosted/definition.ts";
import { LISTINGS } from "./marketplace-listings.ts";

const choiceSchema = z.strictObject({
  id,
  name: skillName.optional().describe("In place of the listing's own."),
  settings: z.record(z.string(), z.string().trim().max(500)).default({}),
});

/** A hosted skill as a person gives it: a `definition`, or a choice from the `marketplace`. */
export const draftFields = {
  definition: hostedDefinitionSchema.optional(),
  marketplace: choiceSchema.optional(),
  credential: credentialSchema.optional(),
};
export const draftInput = z.strictObject(draftFields);
export type Draft = z.infer<typeof draftInput>;

export interface NewHosted {
  definition: HostedDefinition;
  credential: string | undefined;
  source: string;
}

export function parseDefinition(given: unknown): HostedDefinition {
  const { data, error } = hostedDefinitionSchema.safeParse(given);
  return error ? refuse("invalid_skill", describeIssues(error)) : data;
}

/** Throws a Refusal unless the skill could be called. */
export function readDraft(
  platform: Platform,
  { definition: given, marketplace, credential }: Draft,
): NewHosted {
  if (given && marketplace) refuse("invalid_request", "Give either definition or marketplace, not both.");
  const chosen = marketplace ? fromMarketplace(marketplace) : given;
  if (!chosen) refuse("invalid_request", "Give either definition or marketplace.");
  // Where the address is the secret, all that the definition keeps of it is the host.
  const origin = chosen.auth.type === "url" && credential !== undefined ? originOf(credential) : undefined;
  const definition = { ...chosen, request: { ...chosen.request, url: origin ?? chosen.request.url } };
  checkDefinition(platform, definition);
  checkCredential(definition, credential);
  return { definition, credential, source: marketplace ? "marketplace" : "form" };
}

function fromMarketplace({ id, name, settings }: z.infer<typeof choiceSchema>): HostedDefinition {
  const listing = LISTINGS.find((each) => each.id === id);
  if (!listing) refuse("not_found", "The marketplace has no such listing.");
  const text = JSON.stringify(listing.definition).replace(
    /"\{settings\.(\w+)\}"/g,
    (_whole, setting: string) =>
      JSON.stringify(
        settings[setting] || refuse("invalid_skill", `marketplace.settings.${setting} is required.`),
      ),
  );
  return parseDefinition({ ...(JSON.parse(text) as object), ...(name && { name }) });
}

"use client";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Field, NameField } from "@/components/ui/field.tsx";
import type { FieldReader } from "@/components/ui/form.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Page } from "@/components/ui/page.tsx";
import type { MarketplaceListing } from "@/lib/skills/marketplace-listings.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import { CredentialField, DraftForm } from "./draft-form.tsx";
import { InputSchema } from "./input-schema.tsx";
import { SearchBar } from "./search-bar.tsx";
import { SkillsPage } from "./skills-page.tsx";

function RequestLine({ definition: { request } }: MarketplaceListing): ReactNode {
  return (
    <code className="block text-xs wrap-anywhere text-muted">
      {request.method} {request.url || "to your address"}
    </code>
  );
}

export function Marketplace({ q, listings }: { q: string; listings: MarketplaceListing[] }): ReactNode {
  const { project } = useWorkspace();
  const skills = projectPath(project.id, "skills");
  return (
    <Page title="Marketplace" parent={{ title: "Skills", href: skills }}>
      <SearchBar label="Search the marketplace" path={`${skills}/marketplace`} query={{ q }} />
      {listings.length === 0 ? (
        <EmptyState icon={SearchX} title="Nothing matches">
          For another service, import its OpenAPI document or add a skill by form.
        </EmptyState>
      ) : (
        <ul aria-label="Listings" className="grid grid-cols-1 gap-3 p-4 md:grid-cols-2 md:p-5 xl:grid-cols-3">
          {listings.map((listing) => (
            <li key={listing.id}>
              <Link
                href={`${skills}/marketplace/${listing.id}`}
                className="card block h-full space-y-1 p-4 hover:bg-hover/50"
              >
                <span className="block font-semibold">{listing.title}</span>
                <span className="block">{listing.definition.description}</span>
                <RequestLine {...listing} />
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Page>
  );
}

export function ListingPage({
  listing,
  agents,
}: {
  listing: MarketplaceListing;
  agents: string[];
}): ReactNode {
  const { id, title, docs, credential, settings, definition } = listing;
  const schema = definition.input_schema as JsonObject;
  const read = (field: FieldReader): object => ({
    marketplace: {
      id,
      name: field("name").trim(),
      settings: Object.fromEntries(settings.map(({ name }) => [name, field(name)])),
    },
    credential: field("credential"),
  });
  return (
    <SkillsPage title={title}>
      <div className="space-y-1">
        <p>
          {definition.description}{" "}
          {docs && (
            <a href={docs} target="_blank" rel="noreferrer" className="link">
              The service's docs
            </a>
          )}
        </p>
        <RequestLine {...listing} />
      </div>
      <InputSchema schema={schema} />
      <DraftForm read={read} agents={agents} schema={schema}>
        <NameField defaultValue={definition.name} hint="What Pawprints and agents call it." />
        {settings.map(({ name, label, example }) => (
          <Field key={name} label={label} name={name} placeholder={example} required />
        ))}
        <CredentialField required hint={`${credential} It is stored encrypted.`} />
      </DraftForm>
    </SkillsPage>
  );
}

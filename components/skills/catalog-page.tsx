"use client";
import { Blocks, FileUp, Plus, SearchX, Store } from "lucide-react";
import type { ReactNode } from "react";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectPath, withQuery } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { chipClass } from "@/components/ui/chip.ts";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Page } from "@/components/ui/page.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { Catalog, CatalogQuery } from "@/lib/skills/catalog.ts";
import type { Flag } from "@/lib/skills/views.ts";
import { FLAG_LABELS, KINDS } from "./labels.tsx";
import { SearchBar } from "./search-bar.tsx";
import { SkillRow } from "./skill-row.tsx";

const WAYS_TO_ADD = [
  { step: "marketplace", label: "Marketplace", icon: Store },
  { step: "import", label: "Import", icon: FileUp },
  { step: "new", label: "New skill", icon: Plus },
];

export function CatalogPage({
  query,
  catalog,
}: {
  query: CatalogQuery;
  catalog: Packed<Catalog>;
}): ReactNode {
  const { project, role } = useWorkspace();
  const { items, total, flagged, next_cursor, counting } = unpack(catalog);
  const path = projectPath(project.id, "skills");
  const view = { q: query.q, kind: query.kind, flag: query.flag };
  const chip = (name: "kind" | "flag", value: string, label: string): ReactNode => (
    <Link
      key={value}
      href={withQuery(path, { ...view, [name]: view[name] === value ? undefined : value })}
      aria-current={view[name] === value || undefined}
      className={chipClass(view[name] === value)}
    >
      {label}
    </Link>
  );
  const ways = WAYS_TO_ADD.map(({ step, label, icon: Icon }) => (
    <ButtonLink key={step} href={`${path}/${step}`} look={step === "new" ? "primary" : "plain"}>
      <Icon />
      <span className={total > 0 ? "max-md:sr-only" : undefined}>{label}</span>
    </ButtonLink>
  ));
  const actions = can(role, "skills:manage") && ways;
  if (total === 0) {
    return (
      <Page title="Skills">
        <EmptyState icon={Blocks} title="No skills yet" actions={actions}>
          Give an agent <code>SkillService.cloud()</code> and its skills appear here. Or add a hosted skill: a
          request that the console makes, with credentials that no agent sees.
        </EmptyState>
      </Page>
    );
  }
  return (
    <Page title="Skills" actions={actions}>
      <SearchBar label="Search skills" path={path} query={view}>
        {Object.entries(KINDS).map(([kind, label]) => chip("kind", kind, label))}
        {(Object.entries(flagged) as [Flag, number][]).map(
          ([flag, count]) =>
            (count > 0 || flag === view.flag) && chip("flag", flag, `${FLAG_LABELS[flag].label} · ${count}`),
        )}
      </SearchBar>
      {items.length === 0 ? (
        <EmptyState icon={SearchX} title="No skill matches">
          Try fewer words, or turn a filter off.
        </EmptyState>
      ) : (
        <>
          <ul aria-label="Skills" className="divide-y border-b">
            {items.map((skill) => (
              <SkillRow key={skill.id} skill={skill} href={`${path}/${skill.id}`} />
            ))}
          </ul>
          <div className="flex items-center justify-between gap-3 px-4 py-3 text-xs text-muted md:px-5">
            The figures cover the last 30 days{counting && ", and are still being counted"}.
            {next_cursor && (
              <ButtonLink href={withQuery(path, { ...view, cursor: next_cursor })}>Next page</ButtonLink>
            )}
          </div>
        </>
      )}
    </Page>
  );
}

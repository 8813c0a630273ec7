"use client";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { pawprintPath, versionPath, withQuery } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { SourceView } from "@/components/pawprints/code/source-view.tsx";
import { Badge } from "@/components/ui/badge.tsx";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { SelectField } from "@/components/ui/field.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Page } from "@/components/ui/page.tsx";
import type { VersionText, VersionView } from "@/lib/pawprints/versions.ts";
import type { Page as PageOf } from "@/lib/platform/fields.ts";
import { RollbackDialog } from "./rollback-dialog.tsx";
import { VersionFacts } from "./version-facts.tsx";

export interface Comparison {
  versions: PageOf<VersionView>;
  cursor?: string;
  latest: VersionText;
  /** Null to compare with nothing. */
  from: VersionText | null;
  to: VersionText;
}

export function HistoryPage({
  agent,
  start,
}: {
  agent: string;
  start: Packed<Comparison | null>;
}): ReactNode {
  const { project } = useWorkspace();
  const comparison = unpack(start);
  return (
    <Page title="History" parent={{ title: agent, href: pawprintPath(project.id, agent) }}>
      {comparison ? (
        <Versions agent={agent} {...comparison} />
      ) : (
        <EmptyState icon={History} title="Nothing is published yet">
          Each version that you publish from the editor is kept here.
        </EmptyState>
      )}
    </Page>
  );
}

function Versions({ agent, versions, cursor, latest, from, to }: Comparison & { agent: string }): ReactNode {
  const { project, goTo } = useWorkspace();
  const pathTo = (query: Record<string, string | undefined>): string =>
    withQuery(pawprintPath(project.id, agent, "history"), { cursor, ...query });
  const chosen = { from: String(from?.version ?? 0), to: String(to.version) };
  const picker = (end: "from" | "to", label: string): ReactNode => (
    <SelectField
      label={label}
      value={chosen[end]}
      onChange={({ target }) => goTo(pathTo({ ...chosen, [end]: target.value }), { replace: true })}
    >
      {Array.from({ length: latest.version }, (_, place) => latest.version - place).map((version) => (
        <option key={version} value={version}>
          Version {version}
        </option>
      ))}
      {end === "from" && <option value="0">Nothing</option>}
    </SelectField>
  );
  return (
    <div className="grid grid-cols-1 lg:min-h-0 lg:flex-1 lg:grid-cols-[20rem_minmax(0,1fr)] lg:grid-rows-1">
      <nav
        aria-label="Versions"
        className="divide-y overflow-y-auto max-lg:max-h-64 max-lg:border-b lg:border-r"
      >
        {versions.items.map((each) => (
          <Link
            key={each.version}
            href={pathTo({ to: String(each.version) })}
            aria-current={each.version === to.version ? "true" : undefined}
            className="block px-4 py-2.5 -outline-offset-2 hover:bg-hover aria-[current]:bg-accent-soft md:px-5"
          >
            <div className="flex items-center gap-2 font-medium">
              Version {each.version}
              {each.version === latest.version && <Badge tone="good">In force</Badge>}
            </div>
            <VersionFacts version={each} />
          </Link>
        ))}
        {versions.next_cursor && (
          <Link
            href={pathTo({ ...chosen, cursor: versions.next_cursor })}
            className="link block px-4 py-2.5 md:px-5"
          >
            Older versions
          </Link>
        )}
      </nav>
      <div className="flex min-h-0 flex-col">
        <div className="flex flex-wrap items-end gap-3 border-b px-4 py-3">
          {picker("from", "From")}
          {picker("to", "To")}
          <ButtonLink href={versionPath(project.id, agent, to.version)} className="sm:ml-auto">
            Open version {to.version}
          </ButtonLink>
          <RollbackDialog agent={agent} target={to} latest={latest} />
        </div>
        {from?.source === to.source ? (
          <p className="p-4 text-muted">These two have the same text.</p>
        ) : (
          <SourceView
            label="Changes"
            source={to.source}
            before={from?.source}
            className="min-h-0 lg:flex-1"
          />
        )}
      </div>
    </div>
  );
}

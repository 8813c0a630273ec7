"use client";
import { CircleCheck, Cloud, FileText, PawPrint, Pencil } from "lucide-react";
import { useState, type ReactNode } from "react";
import { get } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { pawprintPath, projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Column, Page } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { AgentView } from "@/lib/pawprints/agents.ts";
import type { WaitingAgent } from "@/lib/pawprints/waiting-agents.ts";
import type { Page as PageOf } from "@/lib/platform/fields.ts";
import { NewPawprint } from "./new-pawprint.tsx";
import { WaitingAgents } from "./waiting-agents.tsx";

const KINDS = {
  published: { label: "Published", tone: "good", icon: CircleCheck },
  managed: { label: "Managed", tone: "accent", icon: Cloud },
  file_only: { label: "File only", tone: "neutral", icon: FileText },
  draft: { label: "Draft", tone: "neutral", icon: Pencil },
} as const;

interface Agents {
  items: AgentView[];
  waiting: WaitingAgent[];
}

export function AgentsPage({ start }: { start: Packed<Agents> }): ReactNode {
  const { project, role } = useWorkspace();
  const [{ items, waiting }, setAgents] = useState(() => unpack(start));
  useReloading(project.id, async (signal) => {
    const [known, refused] = await Promise.all([
      get<PageOf<AgentView>>(projectApi(project.id, "pawprints"), signal),
      get<PageOf<WaitingAgent>>(projectApi(project.id, "waiting-agents"), signal),
    ]);
    setAgents({ items: known.items, waiting: refused.items });
  });
  const taken = items.filter(({ version, drafts }) => version > 0 || drafts.some(({ mine }) => mine));
  const actions = can(role, "pawprints:publish") && <NewPawprint taken={taken.map(({ agent }) => agent)} />;
  return (
    <Page title="Pawprints" actions={actions}>
      {items.length === 0 ? (
        <EmptyState icon={PawPrint} title="No Pawprints yet">
          A Pawprint says which of an agent's actions run, which wait for a person and which never run. Start
          a new one, or connect an agent and its file appears here.
        </EmptyState>
      ) : (
        <Column>
          <ItemList>
            {items.map((item) => (
              <AgentItem key={item.agent} item={item} href={pawprintPath(project.id, item.agent)} />
            ))}
          </ItemList>
          <WaitingAgents items={waiting} />
        </Column>
      )}
    </Page>
  );
}

function AgentItem({ item, href }: { item: AgentView; href: string }): ReactNode {
  const { agent, kind, version, published_at, seen_at, file_differs, drafts } = item;
  const { label, tone, icon } = KINDS[kind];
  const title = (
    <>
      <Link href={href} className="link">
        <VisibleText text={agent} />
      </Link>
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
      {file_differs && <Badge tone="warn">File differs</Badge>}
    </>
  );
  return (
    <Item title={title}>
      {published_at ? (
        <span>
          Version {version}, <Time at={published_at} />
        </span>
      ) : (
        <span>{kind === "managed" ? "Its calls are refused until you publish" : "Nothing is published"}</span>
      )}
      {seen_at && (
        <span>
          Last asked <Time at={seen_at} />
        </span>
      )}
      {drafts.length > 0 && (
        <span>Draft by {drafts.map(({ by, mine }) => (mine ? "you" : by)).join(", ")}</span>
      )}
    </Item>
  );
}

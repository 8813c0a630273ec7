"use client";
import { Ticket } from "lucide-react";
import { useState, type ReactNode } from "react";
import { get } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectApi, projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Column, Page, Section } from "@/components/ui/page.tsx";
import { RevokeDialog } from "@/components/ui/revoke-dialog.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { GrantView } from "@/lib/grants/grants.ts";
import type { Page as PageOf } from "@/lib/platform/fields.ts";
import { GrantTerms } from "./grant-terms.tsx";

const STATUSES = {
  active: "Active",
  used_up: "Used up",
  expired: "Expired",
  revoked: "Revoked",
  lapsed: "Lapsed: its maker can't decide here",
};

export function GrantsPage({ start }: { start: Packed<PageOf<GrantView>> }): ReactNode {
  const { project } = useWorkspace();
  const [{ items }, setGrants] = useState(() => unpack(start));
  useReloading(project.id, async (signal) => setGrants(await get(projectApi(project.id, "grants"), signal)));
  return (
    <Page title="Grants">
      {items.length === 0 ? (
        <EmptyState icon={Ticket} title="No standing grants">
          When the same request keeps coming, choose “Allow the like” on it in the queue. Calls like it then
          run without review for a while.
        </EmptyState>
      ) : (
        <Column>
          <Section
            title="Standing grants"
            hint="Calls that an active grant covers run without review. These are the last week's."
          >
            <ItemList>
              {items.map((grant) => (
                <GrantItem key={grant.id} grant={grant} />
              ))}
            </ItemList>
          </Section>
        </Column>
      )}
    </Page>
  );
}

function GrantItem({ grant }: { grant: GrantView }): ReactNode {
  const { project, role } = useWorkspace();
  const { id, status, agent, capability, uses, max_uses, action_id } = grant;
  // A lapsed grant comes back when its maker does.
  const canRevoke = (status === "active" || status === "lapsed") && can(role, "reviews:decide");
  return (
    <Item
      title={
        <>
          <VisibleText text={capability} />
          <Badge tone={status === "active" ? "good" : "neutral"}>{STATUSES[status]}</Badge>
          <code id={id} className="scroll-mt-8 text-xs font-normal text-muted">
            {id}
          </code>
        </>
      }
      actions={
        canRevoke && (
          <RevokeDialog noun="grant" path={projectApi(project.id, "grants", id)}>
            Calls that it covers will wait for review again.
          </RevokeDialog>
        )
      }
    >
      <VisibleText text={agent} />
      <span>
        Used {uses} of {max_uses}
      </span>
      <Link href={projectPath(project.id, "receipts", action_id)} className="link">
        The request it came from
      </Link>
      <GrantTerms terms={grant} />
    </Item>
  );
}

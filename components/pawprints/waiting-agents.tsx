import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { pawprintPath, projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import { useTask } from "@/components/ui/use-task.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { WaitingAgent } from "@/lib/pawprints/waiting-agents.ts";

export function WaitingAgents({ items }: { items: WaitingAgent[] }): ReactNode {
  return (
    items.length > 0 && (
      <Section title="New agents" hint="Their calls are refused until a developer accepts them.">
        <ItemList>
          {items.map((item) => (
            <WaitingItem key={item.agent} item={item} />
          ))}
        </ItemList>
      </Section>
    )
  );
}

export function LastAttempt({ of: { key, asked_at } }: { of: WaitingAgent }): ReactNode {
  return (
    <span>
      Refused <Time at={asked_at} />, with the key “<VisibleText text={key} />”
    </span>
  );
}

function WaitingItem({ item }: { item: WaitingAgent }): ReactNode {
  const { project, role } = useWorkspace();
  const { run, busy, error } = useTask();
  const path = projectApi(project.id, "waiting-agents", encodeURIComponent(item.agent));
  const actions = can(role, "pawprints:publish") && (
    <>
      <Button busy={busy} onClick={() => run(() => send("DELETE", path))}>
        Dismiss
      </Button>
      <ButtonLink href={pawprintPath(project.id, item.agent, "accept")}>Review</ButtonLink>
    </>
  );
  return (
    <Item
      title={<VisibleText text={item.agent} />}
      actions={actions}
      below={error && <ErrorNotice message={error} />}
    >
      <LastAttempt of={item} />
    </Item>
  );
}

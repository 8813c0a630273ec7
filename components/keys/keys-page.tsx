import { Ban, CircleCheck, KeyRound, RefreshCw, TimerOff } from "lucide-react";
import type { ReactNode } from "react";
import { projectApi } from "@/components/data/paths.ts";
import { ConnectLink } from "@/components/onboarding/first-steps.tsx";
import { Badge } from "@/components/ui/badge.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { Column, Page, Section } from "@/components/ui/page.tsx";
import { RevokeDialog } from "@/components/ui/revoke-dialog.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { KeyView } from "@/lib/keys/key-view.ts";
import { NewKey, RotateKey } from "./key-dialogs.tsx";

const BADGES = {
  active: (
    <Badge tone="good" icon={CircleCheck}>
      Active
    </Badge>
  ),
  rotated: (
    <Badge tone="warn" icon={RefreshCw}>
      Rotated
    </Badge>
  ),
  expired: <Badge icon={TimerOff}>Expired</Badge>,
  revoked: <Badge icon={Ban}>Revoked</Badge>,
};

interface KeysPageProps {
  projectId: string;
  keys: KeyView[];
  /** The ids that a new key is likely to be pinned to. */
  agents: string[];
}

export function KeysPage({ projectId, keys, agents }: KeysPageProps): ReactNode {
  const path = projectApi(projectId, "keys");
  const actions = (
    <>
      <ConnectLink projectId={projectId} />
      <NewKey path={path} agents={agents} />
    </>
  );
  return (
    <Page title="Keys" actions={actions}>
      {keys.length === 0 ? (
        <EmptyState icon={KeyRound} title="No keys yet" actions={<ConnectLink projectId={projectId} />}>
          An agent needs a key to reach this project. The instructions make one for you.
        </EmptyState>
      ) : (
        <Column>
          <Section
            title="Project keys"
            hint="Agents ask with these. A key can't approve, or see another project."
          >
            <ItemList>
              {keys.map((key) => (
                <KeyItem key={key.id} view={key} path={`${path}/${key.id}`} />
              ))}
            </ItemList>
          </Section>
        </Column>
      )}
    </Page>
  );
}

function KeyItem({ view, path }: { view: KeyView; path: string }): ReactNode {
  const { name, prefix, status, agent, last_used_at, replaced_by } = view;
  const works = status === "active";
  const end = view.revoked_at ?? view.expires_at;
  return (
    <Item
      title={
        <>
          <VisibleText text={name} />
          {BADGES[works && replaced_by ? "rotated" : status]}
        </>
      }
      actions={
        works && (
          <>
            {!replaced_by && <RotateKey path={path} name={name} />}
            <RevokeDialog noun="key" path={path}>
              Agents that use “<VisibleText text={name} />” will be refused within a second. This can't be
              undone.
            </RevokeDialog>
          </>
        )
      }
    >
      <code className="w-full text-xs leading-5">{prefix}…</code>
      <span>
        {agent ? (
          <>
            Pinned to <VisibleText text={agent} />
          </>
        ) : (
          "Any agent"
        )}
      </span>
      <span>
        {last_used_at ? (
          <>
            Last used <Time at={last_used_at} />
          </>
        ) : (
          "Never used"
        )}
      </span>
      <span>
        {end ? (
          <>
            {works ? "Expires" : "Ended"} <Time at={end} />
          </>
        ) : (
          "No expiry"
        )}
      </span>
    </Item>
  );
}

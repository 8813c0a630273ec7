"use client";
import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { Button } from "@/components/ui/button.tsx";
import { ShownOnce } from "@/components/ui/copy-block.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { EmptyCard } from "@/components/ui/empty-state.tsx";
import { NameField } from "@/components/ui/field.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { Section } from "@/components/ui/page.tsx";
import { RevokeDialog } from "@/components/ui/revoke-dialog.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { IssuedToken, TokenView } from "@/lib/access/user-tokens.ts";

export function Tokens({ tokens }: { tokens: TokenView[] }): ReactNode {
  return (
    <Section title="User tokens" hint="For your own scripts. They have your role." actions={<NewToken />}>
      {tokens.length === 0 ? (
        <EmptyCard>
          No tokens yet. Create one to call{" "}
          <a href="/v1/openapi.json" className="link">
            the API
          </a>{" "}
          from a script.
        </EmptyCard>
      ) : (
        <ItemList>
          {tokens.map(({ id, name, prefix, created_at }) => (
            <Item
              key={id}
              title={<VisibleText text={name} />}
              actions={
                <RevokeDialog noun="token" path={`/v1/tokens/${id}`}>
                  Scripts that use “<VisibleText text={name} />” will be refused at once. This can't be
                  undone.
                </RevokeDialog>
              }
            >
              <code>{prefix}…</code>
              <span>
                Created <Time at={created_at} />
              </span>
            </Item>
          ))}
        </ItemList>
      )}
    </Section>
  );
}

function NewToken(): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      trigger={<Button icon={<Plus />}>New token</Button>}
      title="New user token"
      description="It can do whatever you can, approving included, so never give it to an agent."
      submit="Create token"
      onDone={() => router.refresh()}
      onSubmit={async (field) => {
        const { user_token } = await send<IssuedToken>("POST", "/v1/tokens", { name: field("name") });
        return <ShownOnce label="token" secret={user_token} />;
      }}
    >
      <NameField placeholder="Weekly report" />
    </FormDialog>
  );
}

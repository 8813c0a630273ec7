import { Mail } from "lucide-react";
import type { ReactNode } from "react";
import { projectApi } from "@/components/data/paths.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { EmptyCard } from "@/components/ui/empty-state.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { Column, Page, Section } from "@/components/ui/page.tsx";
import { AddChannel } from "./channel-dialogs.tsx";
import { ChannelItem } from "./channel-item.tsx";
import { DeliveryLog, type DeliveryLogProps } from "./delivery-log.tsx";

export function NotificationsPage({
  mailSetUp,
  ...log
}: DeliveryLogProps & { mailSetUp: boolean }): ReactNode {
  const path = projectApi(log.projectId, "channels");
  const itemsOf = (kind: string): ReactNode[] =>
    log.channels
      .filter((channel) => channel.kind === kind)
      .map((channel) => <ChannelItem key={channel.id} channel={channel} path={`${path}/${channel.id}`} />);
  const webhooks = itemsOf("webhook");
  return (
    <Page title="Notifications">
      <Column>
        <Section
          title="People"
          hint="Told when a request waits, escalates or is in doubt. A flood becomes a digest."
          actions={<AddChannel kind="slack" path={path} />}
        >
          <ItemList>
            {mailSetUp ? itemsOf("email") : <NoMailServer />}
            {itemsOf("slack")}
          </ItemList>
        </Section>
        <Section
          title="Webhooks"
          hint="Signed events for your own code, one for each change."
          actions={<AddChannel kind="webhook" path={path} />}
        >
          {webhooks.length > 0 ? (
            <ItemList>{webhooks}</ItemList>
          ) : (
            <EmptyCard>
              None yet. Add one so that a serverless app can resume an action once it is approved.
            </EmptyCard>
          )}
        </Section>
        <DeliveryLog {...log} />
      </Column>
    </Page>
  );
}

function NoMailServer(): ReactNode {
  return (
    <Item
      title={
        <>
          <Mail className="text-muted" />
          Email to reviewers
          <Badge>Not set up</Badge>
        </>
      }
    >
      <p>
        Start the console with <code className="text-xs">PAWLY_SMTP_URL</code> and{" "}
        <code className="text-xs">PAWLY_MAIL_FROM</code>, and whoever can answer a request gets an email.
      </p>
    </Item>
  );
}

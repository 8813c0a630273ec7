"use client";
import { CircleCheck, CircleOff, Ellipsis, Mail, MessageSquare, Webhook } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Item } from "@/components/ui/item-list.tsx";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu.tsx";
import { ErrorNotice, Notice } from "@/components/ui/notice.tsx";
import { useTask } from "@/components/ui/use-task.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ChannelView, DeliveryView } from "@/lib/notifications/views.ts";
import { DeleteChannel, EditChannel, RotateSecret } from "./channel-dialogs.tsx";

const ICONS = { email: Mail, slack: MessageSquare, webhook: Webhook };
const DIALOGS = { edit: EditChannel, rotate: RotateSecret, delete: DeleteChannel };

export function ChannelItem({ channel, path }: { channel: ChannelView; path: string }): ReactNode {
  const { kind, name, enabled, off_because } = channel;
  const router = useRouter();
  const [testing, switching] = [useTask(), useTask()];
  const [test, setTest] = useState<DeliveryView>();
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const Icon = ICONS[kind];
  const Dialog = dialog && DIALOGS[dialog];
  const error = testing.error ?? switching.error;

  const sendTest = async (): Promise<void> => {
    setTest(await send<DeliveryView>("POST", `${path}/test`));
    router.refresh();
  };
  const flip = async (): Promise<void> => {
    await send("PATCH", path, { enabled: !enabled });
    setTest(undefined);
    router.refresh();
  };
  const opening = (which: typeof dialog) => (): void => {
    setTest(undefined);
    setDialog(which);
  };
  return (
    <Item
      title={
        <>
          <Icon className="text-muted" />
          <VisibleText text={name} />
          <Badge
            tone={enabled ? "good" : off_because ? "bad" : "neutral"}
            icon={enabled ? CircleCheck : CircleOff}
          >
            {enabled ? "On" : "Off"}
          </Badge>
        </>
      }
      actions={
        <>
          <Button busy={testing.busy} onClick={() => testing.run(sendTest)}>
            Send a test
          </Button>
          <Button busy={switching.busy} onClick={() => switching.run(flip)}>
            {enabled ? "Turn off" : "Turn on"}
          </Button>
          {kind !== "email" && (
            <Menu
              align="end"
              trigger={<Button aria-label={`More for ${name}`} icon={<Ellipsis />} className="px-2!" />}
            >
              <MenuItem onSelect={opening("edit")}>Edit</MenuItem>
              {kind === "webhook" && <MenuItem onSelect={opening("rotate")}>Rotate the secret</MenuItem>}
              <MenuSeparator />
              <MenuItem onSelect={opening("delete")}>Delete</MenuItem>
            </Menu>
          )}
          {Dialog && (
            <Dialog
              channel={channel}
              path={path}
              open
              onOpenChange={(open) => !open && setDialog(undefined)}
            />
          )}
        </>
      }
      below={error ? <ErrorNotice message={error} /> : test && !testing.busy && <TestResult test={test} />}
    >
      {off_because ? <span className="text-bad">{off_because}</span> : <Coverage channel={channel} />}
    </Item>
  );
}

function Coverage({ channel: { kind, events, all_actions } }: { channel: ChannelView }): ReactNode {
  if (kind === "email") return "Each request goes to those who can answer it.";
  if (kind === "slack") return "Every request is posted in Slack.";
  return events.map((event) => (
    <code key={event} className="text-xs leading-5">
      {event}
      {event === "action.finished" && all_actions && " (all actions)"}
    </code>
  ));
}

function TestResult({
  test: { status, recipient, response_status, detail },
}: {
  test: DeliveryView;
}): ReactNode {
  if (status !== "delivered") return <ErrorNotice message={`The test failed. ${detail ?? ""}`} />;
  return (
    <Notice tone="good" role="status">
      {recipient
        ? `The mail server took the test for ${recipient}.`
        : `The test arrived. The receiver answered ${response_status}.`}
    </Notice>
  );
}

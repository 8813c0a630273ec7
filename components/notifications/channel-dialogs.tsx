"use client";
import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { OverlapField } from "@/components/keys/overlap-field.tsx";
import { Button } from "@/components/ui/button.tsx";
import { ShownOnce } from "@/components/ui/copy-block.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ChannelView, ChannelWithSecret } from "@/lib/notifications/views.ts";
import { ChannelFields, readChannelFields } from "./channel-fields.tsx";

interface ChannelDialogProps {
  channel: ChannelView;
  path: string;
  open: boolean;
  onOpenChange: (open: boolean) => void;
}

/** Sends a change and reloads the page. It resolves to the signing secret, if the change made one. */
function useChange(): (...request: Parameters<typeof send>) => Promise<ReactNode> {
  const router = useRouter();
  return async (...request) => {
    const { signing_secret } = await send<ChannelWithSecret>(...request);
    router.refresh();
    return signing_secret && <ShownOnce label="signing secret" secret={signing_secret} />;
  };
}

const NEW = {
  slack: {
    label: "Add Slack",
    title: "Post requests in Slack",
    description:
      "In Slack, make an app, turn on Incoming Webhooks, add one to a channel, and paste its address here.",
  },
  webhook: {
    label: "Add webhook",
    title: "New webhook",
    description:
      "Pawly posts events to your address. Check their signature with any Standard Webhooks library.",
  },
};

export function AddChannel({ kind, path }: { kind: keyof typeof NEW; path: string }): ReactNode {
  const change = useChange();
  const { label, ...words } = NEW[kind];
  return (
    <FormDialog
      {...words}
      trigger={<Button icon={<Plus />}>{label}</Button>}
      submit="Add"
      onSubmit={(field) => change("POST", path, { kind, ...readChannelFields(kind, field) })}
    >
      <ChannelFields kind={kind} />
    </FormDialog>
  );
}

export function EditChannel({ channel, path, ...shown }: ChannelDialogProps): ReactNode {
  const change = useChange();
  return (
    <FormDialog
      {...shown}
      title="Edit this channel"
      description="Deliveries that are waiting go to the new address."
      submit="Save"
      onSubmit={(field) => change("PATCH", path, readChannelFields(channel.kind, field))}
    >
      <ChannelFields kind={channel.kind} channel={channel} />
    </FormDialog>
  );
}

export function RotateSecret({ channel: _channel, path, ...shown }: ChannelDialogProps): ReactNode {
  const change = useChange();
  return (
    <FormDialog
      {...shown}
      title="Rotate the signing secret"
      description="Events carry both signatures for a while, so that your app can switch without missing one."
      submit="Rotate secret"
      onSubmit={(field) => change("POST", `${path}/rotate`, { overlap_seconds: Number(field("overlap")) })}
    >
      <OverlapField label="The old secret stops signing" hours={[24, 7 * 24]} />
    </FormDialog>
  );
}

export function DeleteChannel({ channel, path, ...shown }: ChannelDialogProps): ReactNode {
  const change = useChange();
  return (
    <FormDialog
      {...shown}
      title="Delete this channel?"
      description={
        <>
          Nothing more is sent to “<VisibleText text={channel.name} />
          ”, and its address and deliveries are forgotten. This can't be undone.
        </>
      }
      submit="Delete channel"
      look="danger"
      onSubmit={() => change("DELETE", path)}
    />
  );
}

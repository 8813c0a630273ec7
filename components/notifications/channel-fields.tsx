import type { ReactNode } from "react";
import { CheckField, Field, NameField } from "@/components/ui/field.tsx";
import type { FieldReader } from "@/components/ui/form.tsx";
import { ACTION_EVENTS, WEBHOOK_EVENTS, type WebhookEvent } from "@/lib/notifications/topics.ts";
import type { ChannelView } from "@/lib/notifications/views.ts";

const MEANINGS: Record<WebhookEvent, string> = {
  "review.requested": "A request waits for a person.",
  "review.escalated": "It has waited too long, and another group is asked.",
  "action.decided": "It was approved, rejected or cancelled, or it expired.",
  "action.finished": "An action that came before a person has ended.",
  "ledger.checkpoint":
    "The signed state of the ledger, at most every ten minutes. Keep it outside the console.",
};

/** Empty for a new channel, and filled in from `channel` for a change. */
export function ChannelFields({
  kind,
  channel,
}: {
  kind: ChannelView["kind"];
  channel?: ChannelView;
}): ReactNode {
  const isSlack = kind === "slack";
  return (
    <>
      <NameField placeholder={isSlack ? "#approvals" : "Support app"} defaultValue={channel?.name} />
      <Field
        label={channel ? "New address (optional)" : "Address"}
        hint={
          channel
            ? "Leave it empty to keep the present one."
            : "It is stored encrypted, and never shown again."
        }
        name="url"
        type="url"
        required={!channel}
        placeholder={isSlack ? "https://hooks.slack.com/services/…" : "https://app.example/pawly"}
        autoComplete="off"
        spellCheck={false}
      />
      {!isSlack && (
        <fieldset className="grid gap-2">
          <legend className="mb-1 font-medium">Events</legend>
          {ACTION_EVENTS.map((event) => (
            <CheckField
              key={event}
              name={event}
              label={event}
              hint={MEANINGS[event]}
              defaultChecked={channel?.events.includes(event) ?? true}
            />
          ))}
          <div className="pl-6">
            <CheckField
              name="all_actions"
              label="Also for automatic calls"
              hint="A busy agent makes very many."
              defaultChecked={channel?.all_actions}
            />
          </div>
          <CheckField
            name="ledger.checkpoint"
            label="ledger.checkpoint"
            hint={MEANINGS["ledger.checkpoint"]}
            defaultChecked={channel?.events.includes("ledger.checkpoint")}
          />
        </fieldset>
      )}
    </>
  );
}

export function readChannelFields(kind: ChannelView["kind"], field: FieldReader): object {
  return {
    name: field("name"),
    url: field("url") || undefined,
    ...(kind === "webhook" && {
      events: WEBHOOK_EVENTS.filter(field),
      all_actions: Boolean(field("all_actions")),
    }),
  };
}

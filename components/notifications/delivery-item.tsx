import { CircleCheck, CircleMinus, CircleX, Clock, Send, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi, projectPath } from "@/components/data/paths.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Item } from "@/components/ui/item-list.tsx";
import { Link } from "@/components/ui/link.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { Tone } from "@/components/ui/tone.ts";
import { useTask } from "@/components/ui/use-task.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { DeliveryStatus, Topic } from "@/lib/notifications/topics.ts";
import type { DeliveryView } from "@/lib/notifications/views.ts";

export const STATUSES: Record<
  DeliveryStatus,
  { label: string; tone: Tone; icon: LucideIcon; retry?: string }
> = {
  waiting: { label: "Waiting", tone: "warn", icon: Clock, retry: "Send" },
  sending: { label: "Sending", tone: "accent", icon: Send },
  delivered: { label: "Delivered", tone: "good", icon: CircleCheck, retry: "Resend" },
  failed: { label: "Failed", tone: "bad", icon: CircleX, retry: "Retry" },
  skipped: { label: "Skipped", tone: "neutral", icon: CircleMinus, retry: "Retry" },
};

const TITLES: Record<Topic, string> = {
  "review.requested": "Review requested",
  "review.escalated": "Review escalated",
  "action.decided": "Action decided",
  "action.finished": "Action finished",
  "action.in_doubt": "Action in doubt",
  "ledger.checkpoint": "Ledger checkpoint",
  digest: "Digest",
  test: "Test",
};

interface DeliveryItemProps {
  projectId: string;
  delivery: DeliveryView;
  channelName: string;
  onRetried: () => void;
}

export function DeliveryItem({ projectId, delivery, channelName, onRetried }: DeliveryItemProps): ReactNode {
  const { id, type, size, status, action_id, recipient, attempts, response_status, detail, next_attempt_at } =
    delivery;
  const { label, retry, ...look } = STATUSES[status];
  const { run, busy, error } = useTask();
  const title = type === "digest" ? `${TITLES.digest} of ${size}` : TITLES[type];
  const sendNow = (): void =>
    run(() => send("POST", projectApi(projectId, "deliveries", id, "retry")).then(onRetried));
  return (
    <Item
      title={
        <>
          {action_id ? (
            <Link href={projectPath(projectId, "reviews", action_id)} className="link">
              {title}
            </Link>
          ) : (
            title
          )}
          <Badge {...look}>{label}</Badge>
        </>
      }
      actions={
        retry && (
          <Button className="w-17" busy={busy} onClick={sendNow}>
            {retry}
          </Button>
        )
      }
      below={error && <ErrorNotice message={error} />}
    >
      <VisibleText text={recipient ?? channelName} />
      <Time at={delivery.created_at} />
      {attempts > 1 && <span>{attempts} attempts</span>}
      {status === "delivered" && response_status && <span>Answered {response_status}</span>}
      {next_attempt_at && (
        <span>
          {attempts > 0 ? "Next attempt" : "Due"} <Time at={next_attempt_at} />
        </span>
      )}
      {detail && (
        <span className="w-full text-ink">
          <VisibleText text={detail} />
        </span>
      )}
    </Item>
  );
}

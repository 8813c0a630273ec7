"use client";
import clsx from "clsx";
import { ArrowLeft, Inbox } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Headline } from "@/components/actions/headline.tsx";
import type { Packed } from "@/components/data/packed.ts";
import { projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { DemoButton } from "@/components/onboarding/demo-button.tsx";
import { FirstSteps } from "@/components/onboarding/first-steps.tsx";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Page } from "@/components/ui/page.tsx";
import { Toast } from "@/components/ui/toast.tsx";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";
import { can } from "@/lib/access/permissions.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { DecisionBar } from "./decision-bar.tsx";
import { DoubtBanner } from "./doubt-banner.tsx";
import { QueueList } from "./queue-list.tsx";
import { Ending, ReviewDetail } from "./review-detail.tsx";
import { useQueue, type QueueStart } from "./use-queue.ts";

export function ReviewQueue({ start }: { start: Packed<QueueStart> }): ReactNode {
  const { project, role } = useWorkspace();
  const queue = useQueue(project.id, start);
  const { rows, selected, opened } = queue;
  const [drafts] = useState(() => new Map<string, string>());
  const [lastAnswered, setLastAnswered] = useState<Receipt>();
  const [next, previous] = [() => queue.move(1), () => queue.move(-1)];
  useShortcuts({ j: next, arrowdown: next, k: previous, arrowup: previous });

  const actions = rows.length > 0 && (
    <>
      {opened && (
        <Button look="quiet" icon={<ArrowLeft />} className="lg:hidden" onClick={queue.close}>
          All requests
        </Button>
      )}
      {project.is_demo && can(role, "projects:manage") && (
        <div className={clsx(opened && "max-lg:hidden")}>
          <DemoButton look="quiet" />
        </div>
      )}
    </>
  );
  return (
    <Page title="Reviews" actions={actions}>
      <DoubtBanner />
      {rows.length === 0 ? (
        <EmptyState icon={Inbox} title="Nothing waits for review" actions={<FirstSteps />}>
          When an agent asks for something that needs a person, it appears here at once.
        </EmptyState>
      ) : (
        <div className="flex min-h-0 flex-1">
          <div
            className={clsx(
              "flex w-full shrink-0 flex-col lg:w-72 lg:border-r xl:w-88",
              opened && "max-lg:hidden",
            )}
          >
            <QueueList projectId={project.id} queue={queue} />
          </div>
          {selected && (
            <div
              key={selected.action_id}
              className={clsx("flex min-w-0 flex-1 flex-col", !opened && "max-lg:hidden")}
            >
              <ReviewDetail projectId={project.id} receipt={selected} />
              {selected.status !== "pending" && <Ending projectId={project.id} receipt={selected} />}
              {can(role, "reviews:decide") && selected.source === "console" && (
                <DecisionBar
                  projectId={project.id}
                  receipt={selected}
                  opened={opened}
                  drafts={drafts}
                  onAnswered={(receipt) => {
                    setLastAnswered(receipt);
                    queue.answered(receipt);
                  }}
                />
              )}
            </div>
          )}
        </div>
      )}
      {lastAnswered && (
        <Confirmation key={lastAnswered.action_id} projectId={project.id} receipt={lastAnswered} />
      )}
    </Page>
  );
}

function Confirmation({ projectId, receipt }: { projectId: string; receipt: Receipt }): ReactNode {
  return (
    <Toast tone="good">
      <span className="flex gap-2">
        <span className="truncate">
          You {receipt.status === "rejected" ? "rejected" : "approved"} “<Headline receipt={receipt} />”
        </span>
        <Link href={projectPath(projectId, "receipts", receipt.action_id)} className="link shrink-0">
          Receipt
        </Link>
      </span>
    </Toast>
  );
}

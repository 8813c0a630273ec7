"use client";
import clsx from "clsx";
import { ArrowLeft, ChevronDown, ChevronUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, useTransition, type ReactNode } from "react";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { queuePath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { DemoButton } from "@/components/onboarding/demo-button.tsx";
import { PauseDialog } from "@/components/pauses/pause-dialog.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Page } from "@/components/ui/page.tsx";
import { ProgressBar } from "@/components/ui/progress-bar.tsx";
import { Toast } from "@/components/ui/toast.tsx";
import { useEver } from "@/components/ui/use-ever.ts";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { Confirmation } from "./confirmation.tsx";
import { useBulk } from "./decisions/use-bulk.tsx";
import { MOST_PICKS, usePicks } from "./decisions/use-picks.ts";
import { RequestPane } from "./detail/request-pane.tsx";
import { EmptyQueue, NoMatch } from "./empty-queue.tsx";
import { FilterBar } from "./list/filter-bar.tsx";
import { ListFooter } from "./list/list-footer.tsx";
import { QueueList } from "./list/queue-list.tsx";
import { isFiltered, type QueueView } from "./list/queue-view.ts";
import { NoticesButton } from "./notices-button.tsx";
import { ShortcutsDialog } from "./shortcuts-dialog.tsx";
import { useQueue, type QueueStart } from "./use-queue.ts";

export function ReviewQueue(props: { start: Packed<QueueStart> }): ReactNode {
  const { project, role } = useWorkspace();
  const router = useRouter();
  const [start] = useState(() => unpack(props.start));
  const [changingView, startChangingView] = useTransition();
  const changeView = (view: QueueView): void =>
    startChangingView(() => router.push(queuePath(project.id, view)));
  const queue = useQueue(project.id, start, changeView);
  const { opened, selectedId } = queue;
  const isConnected = useEver(start.isConnected || selectedId !== undefined);

  const [toast, setToast] = useState<{ count: number; tone: "good" | "warn"; message: ReactNode }>();
  const tell = (tone: "good" | "warn", message: ReactNode): void =>
    setToast((last) => ({ count: (last?.count ?? 0) + 1, tone, message }));
  const warn = (why: string): void => tell("warn", <VisibleText text={why} />);

  const picks = usePicks(() => warn(`One decision covers at most ${MOST_PICKS} requests.`));
  const allowedPicks = can(role, "reviews:decide") ? picks : undefined;
  const bulk = useBulk(queue, allowedPicks, warn);
  const [next, previous] = [() => queue.move(1), () => queue.move(-1)];
  useShortcuts({ j: next, arrowdown: next, k: previous, arrowup: previous });

  const onAnswered = (receipt: Receipt): void => {
    tell("good", <Confirmation projectId={project.id} receipt={receipt} />);
    picks.drop(receipt.action_id);
    if (receipt.status === "pending") queue.passOn(receipt.action_id);
    else queue.decided([receipt.action_id]);
  };

  const listSide = clsx(opened && "max-lg:hidden");
  const actions = (
    <>
      {opened && (
        <div className="-mr-2 flex lg:hidden">
          <Button look="quiet" icon={<ArrowLeft />} onClick={queue.close}>
            All requests
          </Button>
          <Button
            look="quiet"
            aria-label="Previous request"
            icon={<ChevronUp />}
            disabled={queue.rows[0]?.action_id === selectedId}
            onClick={previous}
          />
          <Button
            look="quiet"
            aria-label="Next request"
            icon={<ChevronDown />}
            disabled={queue.rows.at(-1)?.action_id === selectedId}
            onClick={next}
          />
        </div>
      )}
      <div className={clsx("flex", listSide)}>
        {selectedId && project.is_demo && can(role, "projects:manage") && (
          <div className="max-sm:hidden">
            <DemoButton look="quiet" />
          </div>
        )}
        <PauseDialog agent={queue.review?.agent} />
        <NoticesButton onRefused={warn} />
        <ShortcutsDialog />
      </div>
    </>
  );
  return (
    <Page title="Reviews" actions={actions}>
      {(selectedId || isFiltered(start.view)) && (
        <div className={listSide}>
          <FilterBar view={start.view} onChange={changeView} />
        </div>
      )}
      {selectedId ? (
        <div className="flex min-h-0 flex-1">
          <div className={clsx("flex w-full shrink-0 flex-col lg:w-72 lg:border-r xl:w-88", listSide)}>
            <QueueList queue={queue} picks={allowedPicks} />
            <ListFooter total={queue.total} picks={picks} bulk={bulk} />
          </div>
          <div key={selectedId} className={clsx("flex min-w-0 flex-1 flex-col", !opened && "max-lg:hidden")}>
            <RequestPane queue={queue} onAnswered={onAnswered} onIgnored={warn} />
          </div>
        </div>
      ) : isFiltered(start.view) ? (
        <NoMatch onClear={() => changeView({})} />
      ) : (
        <EmptyQueue isConnected={isConnected} />
      )}
      {bulk.dialog}
      {changingView && <ProgressBar />}
      {toast && (
        <Toast key={toast.count} tone={toast.tone}>
          {toast.message}
        </Toast>
      )}
    </Page>
  );
}

import type { ReactNode } from "react";
import { pawprintPath, withQuery } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { Link } from "@/components/ui/link.tsx";
import { ErrorNotice, Notice } from "@/components/ui/notice.tsx";
import { useTask } from "@/components/ui/use-task.ts";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import type { Draft, DraftState } from "./draft.ts";

interface DraftNoticesProps {
  draft: Draft;
  state: DraftState;
  view: PawprintView;
}

/** What stands between the draft and publishing it. */
export function DraftNotices({ draft, state, view }: DraftNoticesProps): ReactNode {
  const { project } = useWorkspace();
  const { run, busy, error } = useTask();
  const { published, agent } = view;
  const others = view.drafts.filter(({ mine }) => !mine).map(({ by }) => by);
  const theirChanges = withQuery(pawprintPath(project.id, agent, "history"), {
    from: String(state.baseVersion),
  });
  return (
    <div className="space-y-2 border-b p-2 empty:hidden">
      {state.failure && (
        <Notice tone="bad" role="alert">
          The draft is not saved. {state.failure}{" "}
          {draft.isAtRisk
            ? "Download the text before you close this tab."
            : "This browser keeps your text meanwhile."}
        </Notice>
      )}
      {published && published.version > state.baseVersion && state.status !== "none" && (
        <Notice tone="warn" role="status">
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <span className="flex-1 basis-64">
              {published.published_by} published version {published.version} after you began this draft.{" "}
              <Link href={theirChanges} className="link">
                See what changed
              </Link>
            </span>
            <Button busy={busy} onClick={() => run(() => draft.catchUp(published))}>
              Merge it into my draft
            </Button>
          </div>
        </Notice>
      )}
      <ErrorNotice message={error} />
      {others.length > 0 && <Notice>Also working on a draft of their own: {others.join(", ")}.</Notice>}
    </div>
  );
}

"use client";
import { useState, type ReactNode } from "react";
import { BacktestPanel } from "@/components/backtest/backtest-panel.tsx";
import { Suggestions } from "@/components/backtest/suggestions.tsx";
import { get } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { pawprintApi, pawprintPath, projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { Button } from "@/components/ui/button.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { Page } from "@/components/ui/page.tsx";
import { Toast } from "@/components/ui/toast.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import { useAnalysis, type Analysed } from "./analysis/use-analysis.ts";
import { useTextEditor } from "./code/use-text-editor.ts";
import { DraftNotices } from "./draft/draft-notices.tsx";
import { useDraft } from "./draft/use-draft.ts";
import { EditorMenu } from "./editor-menu.tsx";
import { AgentFile } from "./panels/agent-file.tsx";
import { Board } from "./panels/board.tsx";
import { Problems } from "./panels/problems.tsx";
import { SideTabs, type SideTab } from "./panels/side-tabs.tsx";
import { TryCall } from "./panels/try-call.tsx";
import { PublishDialog } from "./publish-dialog.tsx";

const STATUS_WORDS = {
  none: "No changes",
  saving: "Saving the draft…",
  saved: "Draft saved",
  failed: "Not saved",
};

export function EditorPage({ userId, start }: { userId: string; start: Packed<PawprintView> }): ReactNode {
  const { project, role } = useWorkspace();
  const readOnly = !can(role, "pawprints:publish");
  const [view, setView] = useState(() => unpack(start));
  const { agent, published } = view;
  const reload = useReloading(project.id, async (signal) =>
    setView(await get<PawprintView>(pawprintApi(project.id, agent), signal)),
  );
  const [draft, state] = useDraft(project.id, userId, view);
  const analysed = useAnalysis(draft, agent, view.file?.source);
  const { parent, marks, showLine } = useTextEditor(draft, analysed, readOnly);
  const [tab, setTab] = useState("board");
  const [publishing, setPublishing] = useState(false);
  const [justPublished, setJustPublished] = useState<number>();

  const obstacle = analysed && obstacleOf(analysed, view, state.baseVersion);
  const publish = async (source: string, note: string): Promise<void> =>
    setJustPublished(await draft.publish(source, note).finally(reload));

  // These read the whole history for each new text, so only while they are in view.
  const trialTab = (id: string, label: string, trial: (source: string) => ReactNode): SideTab => {
    const isInView = tab === id && !publishing && analysed;
    const content =
      isInView &&
      (analysed.errors.length > 0 ? <Notice>Fix the errors first.</Notice> : trial(analysed.source));
    return { id, label, content };
  };
  const suggest = (source: string): void => {
    if (draft.text !== analysed?.source) return;
    draft.change(source);
    setTab("backtest");
  };

  const tabs: SideTab[] = [
    {
      id: "board",
      label: "Board",
      content: analysed && <Board draft={draft} analysed={analysed} readOnly={readOnly} onShow={showLine} />,
    },
    {
      id: "try",
      label: "Try a call",
      content: analysed && <TryCall view={view} analysed={analysed} onShow={showLine} />,
    },
    trialTab("backtest", "Backtest", (source) => <BacktestPanel agent={agent} source={source} />),
    trialTab("suggestions", "Suggestions", (source) => (
      <Suggestions agent={agent} source={source} onApply={readOnly ? undefined : suggest} />
    )),
    {
      id: "file",
      label: "Agent's file",
      count: analysed?.overruled.length,
      content: <AgentFile view={view} overruled={analysed?.overruled ?? []} />,
    },
  ];

  const actions = (
    <>
      <EditorMenu view={view} draft={draft} hasDraft={state.status !== "none"} readOnly={readOnly} />
      {!readOnly && (
        <Button
          look="primary"
          disabled={!analysed || Boolean(obstacle)}
          title={obstacle}
          onClick={() => setPublishing(true)}
        >
          Publish…
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={agent}
      parent={{ title: "Pawprints", href: projectPath(project.id, "pawprints") }}
      actions={actions}
    >
      <DraftNotices draft={draft} state={state} view={view} />
      <div className="grid grid-cols-1 lg:min-h-0 lg:flex-1 lg:grid-cols-[minmax(0,6fr)_minmax(0,5fr)] lg:grid-rows-1">
        <div className="flex min-h-0 flex-col">
          <div className="flex h-[41px] shrink-0 items-center justify-between gap-3 border-b px-4 text-muted md:px-5">
            {published ? (
              <Link href={pawprintPath(project.id, agent, "history")} className="link">
                Version {published.version} is published
              </Link>
            ) : (
              "Nothing is published"
            )}
            <span>{readOnly ? "Your role can't edit" : STATUS_WORDS[state.status]}</span>
          </div>
          <div ref={parent} className="min-h-0 max-lg:h-[45dvh] pointer-coarse:text-base lg:flex-1" />
          <Problems marks={marks} onShow={showLine} />
        </div>
        <SideTabs tabs={tabs} open={tab} onOpen={setTab} />
      </div>
      {publishing && analysed && (
        <PublishDialog
          view={view}
          analysed={analysed}
          onPublish={(note) => publish(analysed.source, note)}
          onClose={() => setPublishing(false)}
        />
      )}
      {justPublished && (
        <Toast key={justPublished} tone="good">
          Published version {justPublished}.
        </Toast>
      )}
    </Page>
  );
}

/** Why the text can't be published now. */
function obstacleOf(
  { errors, source }: Analysed,
  view: PawprintView,
  baseVersion: number,
): string | undefined {
  if (errors.length > 0) return "Fix the errors first.";
  if (source === view.published?.source) return "This text is published already.";
  return view.version > baseVersion ? `Merge version ${view.version} into your draft first.` : undefined;
}

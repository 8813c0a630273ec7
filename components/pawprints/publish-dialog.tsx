import type { ReactNode } from "react";
import { BacktestPanel } from "@/components/backtest/backtest-panel.tsx";
import { counted } from "@/components/ui/counted.ts";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import type { Analysed } from "./analysis/use-analysis.ts";
import { SourceView } from "./code/source-view.tsx";
import { NoteField } from "./note-field.tsx";
import { OverruledList } from "./panels/overruled-list.tsx";

interface PublishDialogProps {
  view: PawprintView;
  /** Its text is what is shown, and what is published. */
  analysed: Analysed;
  onPublish: (note: string) => Promise<void>;
  onClose: () => void;
}

export function PublishDialog({ view, analysed, onPublish, onClose }: PublishDialogProps): ReactNode {
  const { source, warnings, overruled } = analysed;
  const { published } = view;
  return (
    <FormDialog
      open
      wide
      sticky
      onOpenChange={(open) => open || onClose()}
      title={`Publish version ${view.version + 1}`}
      description="It governs running agents within a second."
      submit="Publish"
      onSubmit={(field) => onPublish(field("note"))}
    >
      <NoteField />
      <BacktestPanel agent={view.agent} source={source} />
      <SourceView
        label={published ? `Changes since version ${published.version}` : "The text to publish"}
        source={source}
        before={published?.source}
        className="card overflow-hidden text-xs *:max-h-72"
      />
      {warnings.length > 0 && (
        <Notice tone="warn">The text has {counted(warnings.length, "warning")}.</Notice>
      )}
      <OverruledList view={view} overruled={overruled} />
    </FormDialog>
  );
}

import { Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { BacktestPanel } from "@/components/backtest/backtest-panel.tsx";
import { send } from "@/components/data/api.ts";
import { pawprintApi, pawprintPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { SourceView } from "@/components/pawprints/code/source-view.tsx";
import { NoteField } from "@/components/pawprints/note-field.tsx";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { VersionText } from "@/lib/pawprints/versions.ts";

interface RollbackDialogProps {
  agent: string;
  target: VersionText;
  latest: VersionText;
}

export function RollbackDialog({
  agent,
  target: { version, source },
  latest,
}: RollbackDialogProps): ReactNode {
  const { project, role } = useWorkspace();
  const router = useRouter();
  if (!can(role, "pawprints:publish") || source === latest.source) return null;
  return (
    <FormDialog
      wide
      title={`Roll back to version ${version}`}
      description={`Its text is published again, as version ${latest.version + 1}, with these changes.`}
      trigger={<Button icon={<Undo2 />}>Roll back to {version}</Button>}
      submit="Roll back"
      onSubmit={async (field) => {
        const body = { version, base_version: latest.version, note: field("note") };
        // After a refusal too, so that the dialog shows the version that came in between.
        await send("POST", pawprintApi(project.id, agent, "rollback"), body).finally(() => router.refresh());
        router.push(pawprintPath(project.id, agent, "history"));
      }}
    >
      <NoteField />
      <BacktestPanel agent={agent} source={source} />
      <SourceView
        label="What changes"
        source={source}
        before={latest.source}
        className="card overflow-hidden text-xs *:max-h-72"
      />
    </FormDialog>
  );
}

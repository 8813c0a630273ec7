"use client";
import { Upload } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { upload } from "@/components/data/api.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { counted } from "@/components/ui/counted.ts";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { FileField } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { ShareDone } from "@/components/ui/progress-bar.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { Intake } from "@/sdk/src/core/audit/intake.ts";

export function ImportDialog(): ReactNode {
  const { project, role } = useWorkspace();
  const input = useRef<HTMLInputElement>(null);
  const [share, setShare] = useState<number>();
  if (!can(role, "receipts:import")) return null;

  const onSubmit = async (): Promise<ReactNode> => {
    const file = input.current?.files?.[0];
    if (!file) return;
    const path = withQuery(projectApi(project.id, "imports"), { name: file.name });
    return <Imported {...await upload<Intake>(path, file, setShare).finally(() => setShare(undefined))} />;
  };
  return (
    <FormDialog
      trigger={
        <Button look="quiet" icon={<Upload />}>
          <span className="max-sm:sr-only">Import</span>
        </Button>
      }
      title="Import an audit file"
      description="From the SDK or from Python Pawly. Secrets are masked, and what the console has already is left out."
      submit="Import"
      sticky
      onSubmit={onSubmit}
    >
      <FileField label="File" hint="JSON Lines, such as pawly-audit.jsonl." required ref={input} />
      {share !== undefined && <ShareDone label="Importing" share={share} />}
    </FormDialog>
  );
}

function Imported({ accepted, duplicates, skipped, problems }: Intake): ReactNode {
  return (
    <>
      <Notice tone={skipped > 0 ? "warn" : "good"} role="status">
        Imported {counted(accepted, "event")}.
        {duplicates > 0 && ` Left out ${counted(duplicates, "event")} that the console had already.`}
        {skipped > 0 && ` Skipped ${counted(skipped, "line")}.`}
      </Notice>
      {skipped > 0 && (
        <ul
          aria-label="Skipped lines"
          tabIndex={0}
          className="max-h-56 space-y-1 overflow-y-auto wrap-anywhere"
        >
          {problems.map(({ line, message }) => (
            <li key={line}>
              <span className="font-medium">Line {line}:</span> <VisibleText text={message} />
            </li>
          ))}
          {skipped > problems.length && <li>And {counted(skipped - problems.length, "other")}.</li>}
        </ul>
      )}
    </>
  );
}

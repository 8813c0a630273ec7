import type { ReactNode } from "react";
import { projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { counted } from "@/components/ui/counted.ts";
import { Link } from "@/components/ui/link.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ImportResult } from "@/lib/skills/views.ts";

export function Skipped({ skipped }: Pick<ImportResult, "skipped">): ReactNode {
  return (
    skipped.length > 0 && (
      <Notice tone="warn">
        <p className="font-medium">Skipped {skipped.length.toLocaleString("en")}</p>
        <ul className="mt-1 space-y-1">
          {skipped.map(({ name, reason }, place) => (
            <li key={place}>
              <code>
                <VisibleText text={name} />
              </code>
              : <VisibleText text={reason} />
            </li>
          ))}
        </ul>
      </Notice>
    )
  );
}

export function ImportReport({ added, skipped }: ImportResult): ReactNode {
  const { project } = useWorkspace();
  return (
    <div role="status" className="space-y-2">
      <Notice tone={added.length > 0 ? "good" : "neutral"}>
        <p className="font-medium">Added {counted(added.length, "skill")}</p>
        <ul>
          {added.map(({ id = "", name, notes }) => (
            <li key={id} className="mt-1">
              <Link href={projectPath(project.id, "skills", id)} className="font-mono underline">
                <VisibleText text={name} />
              </Link>{" "}
              <VisibleText text={notes.join(" ")} />
            </li>
          ))}
        </ul>
      </Notice>
      <Skipped skipped={skipped} />
    </div>
  );
}

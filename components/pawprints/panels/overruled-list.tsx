import type { ReactNode } from "react";
import { versionPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Link } from "@/components/ui/link.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import type { Overruled } from "@/lib/pawprints/stricter-file.ts";

export function OverruledList({
  view: { agent, file },
  overruled,
}: {
  view: PawprintView;
  overruled: Overruled[];
}): ReactNode {
  const { project } = useWorkspace();
  if (!file || overruled.length === 0) return null;
  return (
    <Notice tone="warn">
      <p className="font-medium">Here the text has no effect, because the agent's file is stricter</p>
      <ul className="mt-1 max-h-56 list-disc space-y-1 overflow-y-auto pl-4">
        {overruled.map(({ message, file_line }, place) => (
          <li key={place}>
            <VisibleText text={message} />{" "}
            <Link
              href={versionPath(project.id, agent, file.hash, file_line)}
              className="link whitespace-nowrap"
            >
              {file_line ? `line ${file_line}` : "the file"}
            </Link>
          </li>
        ))}
      </ul>
    </Notice>
  );
}

import { FileQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { versionPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { SourceView } from "@/components/pawprints/code/source-view.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import type { Overruled } from "@/lib/pawprints/stricter-file.ts";
import { OverruledList } from "./overruled-list.tsx";

export function AgentFile({ view, overruled }: { view: PawprintView; overruled: Overruled[] }): ReactNode {
  const { project } = useWorkspace();
  const { agent, kind, file, published, file_differs, seen_at } = view;
  if (!file) {
    return (
      <EmptyState
        icon={FileQuestion}
        title={kind === "managed" ? "This agent is managed" : "No file reported yet"}
      >
        {kind === "managed"
          ? "It has no file, so what is published governs alone."
          : "An agent under cloud policy reports its file with its first call."}
      </EmptyState>
    );
  }
  const [title, hint] = !published
    ? ["The file", "Nothing is published, so it governs alone."]
    : file_differs
      ? [
          `How version ${published.version} differs from the file`,
          "Red is only in the file, and green only in what is published.",
        ]
      : ["The file", `It is the same as version ${published.version}.`];
  return (
    <div className="space-y-4">
      <p className="text-muted">
        The agent last asked {seen_at && <Time at={seen_at} />}, with the file{" "}
        <Link href={versionPath(project.id, agent, file.hash)} className="link font-mono">
          {file.hash.slice(0, 8)}
        </Link>
        . The stricter decision stands, so publishing can tighten that file but never loosen it.
      </p>
      <OverruledList view={view} overruled={overruled} />
      <Section title={title} hint={hint}>
        <SourceView
          label={title}
          source={published && file_differs ? published.source : file.source}
          before={file_differs ? file.source : undefined}
          className="card overflow-hidden text-xs"
        />
      </Section>
    </div>
  );
}

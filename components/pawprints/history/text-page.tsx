"use client";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { pawprintPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { SourceView } from "@/components/pawprints/code/source-view.tsx";
import { download } from "@/components/pawprints/files.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Page } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { FileView } from "@/lib/pawprints/agents.ts";
import type { VersionText } from "@/lib/pawprints/versions.ts";
import { RollbackDialog } from "./rollback-dialog.tsx";
import { VersionFacts } from "./version-facts.tsx";

interface TextPageProps {
  agent: string;
  start: Packed<{ text: VersionText | FileView; latest?: VersionText | null }>;
  line: string | undefined;
}

/** A published version or a reported file. Neither ever changes, so a receipt can link to one of its lines. */
export function TextPage({ agent, start, line }: TextPageProps): ReactNode {
  const { project } = useWorkspace();
  const { text, latest } = unpack(start);
  const title = "hash" in text ? `File ${text.hash.slice(0, 8)}` : `Version ${text.version}`;
  const actions = (
    <Button aria-label="Download" icon={<Download />} onClick={() => download(agent, text.source)} />
  );
  return (
    <Page title={title} parent={{ title: agent, href: pawprintPath(project.id, agent) }} actions={actions}>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 border-b px-4 py-2.5 md:px-5">
        {"hash" in text ? (
          <p className="text-muted">
            The agent's own file, first reported <Time at={text.reported_at} />.
          </p>
        ) : (
          <>
            <VersionFacts version={text} />
            {latest?.version === text.version ? <Badge tone="good">In force</Badge> : <Badge>Replaced</Badge>}
            <Link
              href={pawprintPath(project.id, agent, `history?to=${text.version}`)}
              className="link sm:ml-auto"
            >
              What it changed
            </Link>
            {latest && <RollbackDialog agent={agent} target={text} latest={latest} />}
          </>
        )}
      </div>
      <SourceView
        label={title}
        source={text.source}
        line={Number.parseInt(line ?? "") || undefined}
        className="min-h-0 flex-1"
      />
    </Page>
  );
}

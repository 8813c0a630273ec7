"use client";
import { KeyRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi, projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Column, Page } from "@/components/ui/page.tsx";
import { useTask } from "@/components/ui/use-task.ts";
import type { IssuedKey } from "@/lib/keys/key-view.ts";
import { ConnectSteps } from "./connect-steps.tsx";

export function ConnectPage(): ReactNode {
  const { project } = useWorkspace();
  const [key, setKey] = useState<IssuedKey>();
  const { run, busy, error } = useTask();
  const createKey = async (): Promise<void> =>
    setKey(await send<IssuedKey>("POST", projectApi(project.id, "keys"), { name: "Quick start" }));
  return (
    <Page title="Connect an agent" parent={{ title: "Keys", href: projectPath(project.id, "keys") }}>
      <Column>
        <ConnectSteps apiKey={key?.api_key}>
          <div className="space-y-2">
            <Button look="primary" icon={<KeyRound />} busy={busy} onClick={() => run(createKey)}>
              Create a key and fill it in
            </Button>
            <ErrorNotice message={error} />
            <p className="text-muted">
              If you have one already, set it as <code>PAWLY_API_KEY</code> instead.
            </p>
          </div>
        </ConnectSteps>
      </Column>
    </Page>
  );
}

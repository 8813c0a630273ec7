"use client";
import { useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { pawprintApi, pawprintPath, projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { Form } from "@/components/ui/form.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { Column, Page } from "@/components/ui/page.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { Acceptance, WaitingAgent } from "@/lib/pawprints/waiting-agents.ts";
import { LastAttempt } from "./waiting-agents.tsx";

/** Where the link in a new agent's refusal leads. */
export function AcceptPage({ start }: { start: Packed<Acceptance & { waiting?: WaitingAgent }> }): ReactNode {
  const { project, role } = useWorkspace();
  const [{ agent, accepted, waiting }, setView] = useState(() => unpack(start));
  const editor = <ButtonLink href={pawprintPath(project.id, agent)}>Open its Pawprint</ButtonLink>;
  const accept = async (): Promise<void> =>
    setView(await send<Acceptance>("POST", pawprintApi(project.id, agent, "accept"), {}));
  return (
    <Page title="New agent" parent={{ title: "Pawprints", href: projectPath(project.id, "pawprints") }}>
      <Column>
        <div className="card space-y-4 p-5">
          <div className="wrap-anywhere">
            <h2 className="text-base font-semibold">
              <VisibleText text={agent} />
            </h2>
            {waiting && (
              <p className="text-muted">
                <LastAttempt of={waiting} />
              </p>
            )}
          </div>
          {accepted ? (
            <>
              <Notice tone="good" role="status">
                This agent is accepted. Calls that were refused have not run, so make them again.
              </Notice>
              <div className="flex justify-end">{editor}</div>
            </>
          ) : (
            <>
              <p>This id is new to the project, so its calls are refused.</p>
              <Notice tone="warn">
                Accept it only if you know this agent. The Pawprints that are published for other agents don't
                apply to it. Until you publish one for it, only its own file decides what it may do.
              </Notice>
              {can(role, "pawprints:publish") ? (
                <Form submit="Accept agent" onSubmit={accept} beside={editor} />
              ) : (
                <p className="text-muted">Ask a developer, an admin or an owner to accept it.</p>
              )}
            </>
          )}
        </div>
      </Column>
    </Page>
  );
}

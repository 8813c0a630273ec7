import { Inbox, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { FirstSteps } from "@/components/onboarding/first-steps.tsx";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";

export function EmptyQueue({ isConnected }: { isConnected: boolean }): ReactNode {
  const { project } = useWorkspace();
  const actions =
    isConnected && !project.is_demo ? (
      <ButtonLink href={projectPath(project.id, "receipts")}>See what was done</ButtonLink>
    ) : (
      <FirstSteps />
    );
  return (
    <EmptyState icon={Inbox} title="Nothing waits for review" actions={actions}>
      When an agent asks for something that needs a person, it appears here at once.
    </EmptyState>
  );
}

export function NoMatch({ onClear }: { onClear: () => void }): ReactNode {
  return (
    <EmptyState
      icon={SearchX}
      title="No request matches"
      actions={<Button onClick={onClear}>Clear the filters</Button>}
    >
      One that fits these filters will appear here at once.
    </EmptyState>
  );
}

"use client";
import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, useTransition, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectPath } from "@/components/data/paths.ts";
import { Button, type ButtonLook } from "@/components/ui/button.tsx";
import { Toast } from "@/components/ui/toast.tsx";
import { useTask } from "@/components/ui/use-task.ts";

export function DemoButton({ look }: { look?: ButtonLook }): ReactNode {
  const router = useRouter();
  const { run, busy, error } = useTask();
  const [leaving, startLeaving] = useTransition();
  const [runsHere, setRunsHere] = useState(0);
  const runDemo = async (): Promise<void> => {
    const { project_id } = await send<{ project_id: string }>("POST", "/v1/demo");
    const queue = projectPath(project_id, "reviews");
    if (location.pathname.startsWith(queue)) setRunsHere(runsHere + 1);
    else startLeaving(() => router.push(queue));
  };
  return (
    <>
      <Button look={look} icon={<Play />} busy={busy || leaving} onClick={() => run(runDemo)}>
        Run the example agent
      </Button>
      {runsHere > 0 && (
        <Toast key={runsHere} tone="good">
          The example agent is running, and waits for your answers.
        </Toast>
      )}
      {error && <Toast tone="bad">{error}</Toast>}
    </>
  );
}

"use client";
import { CirclePause } from "lucide-react";
import { useId, useState, type ReactNode } from "react";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Field, SelectField } from "@/components/ui/field.tsx";
import { usePauseSwitch } from "./use-pause-switch.ts";

/** `agent` is the one to suggest. */
export function PauseDialog({ agent }: { agent: string | undefined }): ReactNode {
  const { agents } = useWorkspace().summary;
  const switchPause = usePauseSwitch();
  const [reach, setReach] = useState("project");
  const suggestions = useId();
  if (!switchPause) return null;
  return (
    <FormDialog
      trigger={
        <Button look="quiet" icon={<CirclePause />}>
          Pause
        </Button>
      }
      title="Pause"
      description="New calls are refused and approved ones wait, until someone resumes. What is running already goes on, and a session that fails still undoes its own calls."
      submit={reach === "agent" ? "Pause the agent" : "Pause the project"}
      look="danger"
      onSubmit={(field) => switchPause(reach === "agent" ? field("agent").trim() : null, true)}
    >
      <SelectField label="What to pause" value={reach} onChange={({ target }) => setReach(target.value)}>
        <option value="project">Every agent in this project</option>
        <option value="agent">One agent</option>
      </SelectField>
      {reach === "agent" && (
        <Field
          label="Agent"
          hint="The id in its Pawprint."
          name="agent"
          required
          defaultValue={agent}
          list={suggestions}
          autoComplete="off"
          spellCheck={false}
        />
      )}
      <datalist id={suggestions}>
        {agents.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </FormDialog>
  );
}

"use client";
import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useId, useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { Button } from "@/components/ui/button.tsx";
import { ShownOnce } from "@/components/ui/copy-block.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { CheckField, Field, INPUT, NameField, SelectField } from "@/components/ui/field.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { IssuedKey } from "@/lib/keys/key-view.ts";
import { OverlapField } from "./overlap-field.tsx";

const DAY_SECONDS = 24 * 60 * 60;

async function issue(path: string, input: object): Promise<ReactNode> {
  const { api_key } = await send<IssuedKey>("POST", path, input);
  return <ShownOnce label="key" secret={api_key} />;
}

export function NewKey({ path, agents }: { path: string; agents: string[] }): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      trigger={
        <Button look="primary" icon={<Plus />}>
          New key
        </Button>
      }
      title="New key"
      description="An agent can ask for actions in this project with it, but never approve them."
      submit="Create key"
      onDone={() => router.refresh()}
      onSubmit={(field) => {
        const seconds = Number(field("lifetime"));
        return issue(path, {
          name: field("name"),
          agent: field("unpinned") ? null : field("agent"),
          expires_at: seconds ? new Date(Date.now() + seconds * 1000).toISOString() : null,
        });
      }}
    >
      <NameField placeholder="Production" />
      <PinFields agents={agents} />
      <SelectField label="Expires" name="lifetime">
        <option value={0}>Never</option>
        {[7, 30, 90, 365].map((days) => (
          <option key={days} value={days * DAY_SECONDS}>
            In {days} days
          </option>
        ))}
      </SelectField>
    </FormDialog>
  );
}

function PinFields({ agents }: { agents: string[] }): ReactNode {
  const [unpinned, setUnpinned] = useState(false);
  const suggestions = useId();
  return (
    <>
      <Field
        label="Pin to an agent"
        hint="The id in the agent's Pawprint. No other agent can use the key."
        name="agent"
        required
        disabled={unpinned}
        defaultValue={agents.length === 1 ? agents[0] : undefined}
        list={suggestions}
        className={`${INPUT} disabled:opacity-50`}
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
      />
      <datalist id={suggestions}>
        {agents.map((agent) => (
          <option key={agent} value={agent} />
        ))}
      </datalist>
      <CheckField
        label="Let any agent use this key"
        hint="Its holder can then act as any accepted agent, and choose the one with the loosest Pawprint."
        name="unpinned"
        checked={unpinned}
        onChange={({ target }) => setUnpinned(target.checked)}
      />
    </>
  );
}

export function RotateKey({ path, name }: { path: string; name: string }): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      trigger={<Button>Rotate</Button>}
      title="Rotate this key"
      description={
        <>
          A new key replaces “<VisibleText text={name} />
          ”, with the same name, pin and lifetime.
        </>
      }
      submit="Rotate key"
      // Not sooner: a rotated key's row has no such dialog, so the new key would vanish unread.
      onDone={() => router.refresh()}
      onSubmit={(field) => issue(`${path}/rotate`, { overlap_seconds: Number(field("overlap")) })}
    >
      <OverlapField
        label="The old key stops working"
        hint="Leave yourself time to give your agents the new one."
        hours={[1, 24, 7 * 24, 30 * 24]}
      />
    </FormDialog>
  );
}

"use client";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { JsonValue } from "@/components/actions/json-value.tsx";
import { send } from "@/components/data/api.ts";
import { Button } from "@/components/ui/button.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { useTask } from "@/components/ui/use-task.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { SkillDetail } from "@/lib/skills/views.ts";
import type { Json } from "@/sdk/src/core/json.ts";

/** Without `api`, the reader may not acknowledge them. */
export function Changes({ skill, api }: { skill: SkillDetail; api: string | undefined }): ReactNode {
  const router = useRouter();
  const { run, busy, error } = useTask();
  const acknowledge = (): void =>
    run(() =>
      send("POST", `${api}/acknowledge`, { revision: skill.revision }).finally(() => router.refresh()),
    );
  const button = api && (
    <Button look="primary" busy={busy} onClick={acknowledge}>
      Acknowledge
    </Button>
  );
  return (
    <Section title="What changed" hint="The new definition is in use already." actions={button}>
      <ErrorNotice message={error} />
      <ul className="card divide-y">
        {skill.changes.map(({ path, before, after }, place) => (
          <li key={place} className="space-y-1 p-3 wrap-anywhere">
            <code className="font-medium">
              <VisibleText text={path} />
            </code>
            <Side label="Was" look="bg-bad-soft" value={before} />
            <Side label="Now" look="bg-good-soft" value={after} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Side({ label, look, value }: { label: string; look: string; value: Json | undefined }): ReactNode {
  return (
    <div className={`grid grid-cols-[2.5rem_minmax(0,1fr)] rounded px-2 py-1 ${look}`}>
      <span className="text-muted">{label}</span>
      <div>{value === undefined ? "Not there" : <JsonValue value={value} secrets={[]} />}</div>
    </div>
  );
}

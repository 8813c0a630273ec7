"use client";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { ValueChange } from "@/components/actions/value-change.tsx";
import { send } from "@/components/data/api.ts";
import { Button } from "@/components/ui/button.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { useTask } from "@/components/ui/use-task.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { SkillDetail } from "@/lib/skills/views.ts";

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
            <ValueChange from={before} to={after} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

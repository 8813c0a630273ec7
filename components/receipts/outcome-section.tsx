import type { ReactNode } from "react";
import { ValueSection } from "@/components/actions/value-section.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Outcome } from "@/sdk/src/core/action/action.ts";

/** `late` is for what the agent reported after a person had settled the action. */
export function OutcomeSection({ outcome, late }: { outcome: Outcome; late?: boolean }): ReactNode {
  const { result, error, partial, withheld } = outcome;
  const suffix = late ? ", reported late" : "";
  const caveats = [
    partial && "Partial: this is a cut or converted form of what the skill returned.",
    withheld && "Withheld: the Pawprint's protection kept it from the agent.",
  ]
    .filter(Boolean)
    .join(" ");
  return (
    <>
      {error && (
        <Section title={`Error${suffix}`}>
          <Notice tone="bad">
            <p className="whitespace-pre-wrap">
              <VisibleText text={error.message} />
            </p>
            <code className="text-xs text-muted">
              <VisibleText text={error.code} />
            </code>
          </Notice>
        </Section>
      )}
      {result === undefined ? (
        caveats && <Notice>{caveats}</Notice>
      ) : (
        <ValueSection title={`Result${suffix}`} hint={caveats} value={result} />
      )}
    </>
  );
}

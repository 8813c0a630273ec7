import type { ReactNode } from "react";
import { EmptyCard } from "@/components/ui/empty-state.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { SkillView } from "@/lib/skills/views.ts";
import { BoundaryBadges } from "./labels.tsx";

export function Boundaries({ skill: { boundaries, flags } }: { skill: SkillView }): ReactNode {
  const hint =
    flags.includes("unnamed") && "No boundary names this skill, so a default decides. Name it in a Pawprint.";
  return (
    <Section title="Boundaries" hint={hint}>
      {boundaries.length === 0 ? (
        <EmptyCard>The console has no Pawprint for it yet.</EmptyCard>
      ) : (
        <Rows>
          {boundaries.map(({ agent, outcomes, entries }) => (
            <Row key={agent} label={<VisibleText text={agent} />}>
              <span className="flex flex-wrap items-center gap-1">
                <BoundaryBadges outcomes={outcomes} />
                {entries.length === 0 && outcomes.length > 0 && (
                  <span className="text-muted">by default</span>
                )}
              </span>
              {entries.map(({ origin, line, boundary, name, when }, place) => (
                <p key={place} className="mt-1 text-xs">
                  <code>
                    <VisibleText text={`${boundary}: ${name}${when ? ` when ${when}` : ""}`} />
                  </code>{" "}
                  <span className="whitespace-nowrap text-muted">
                    {origin}, line {line}
                  </span>
                </p>
              ))}
            </Row>
          ))}
        </Rows>
      )}
    </Section>
  );
}

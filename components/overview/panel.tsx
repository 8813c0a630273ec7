import type { ReactNode } from "react";
import { counted } from "@/components/ui/counted.ts";
import { Section } from "@/components/ui/page.tsx";
import type { Figure } from "@/lib/overview/charts.ts";
import { SearchLink } from "./search-link.tsx";

export interface PanelProps {
  title: string;
  hint?: string;
  total?: Figure & { noun: string };
  /** Shown instead, when there is nothing to chart. */
  nothing: string | false;
  children: ReactNode;
}

export function Panel({ title, hint, total, nothing, children }: PanelProps): ReactNode {
  const link = total && !nothing && (
    <SearchLink q={total.q} className="link shrink-0 self-start">
      {counted(total.count, total.noun)}
    </SearchLink>
  );
  return (
    <div className="card p-4">
      <Section title={title} hint={!nothing && hint} actions={link}>
        {nothing ? <p className="py-8 text-center text-balance text-muted">{nothing}</p> : children}
      </Section>
    </div>
  );
}

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import { Link } from "@/components/ui/link.tsx";
import { elapsed, percentage } from "@/components/ui/quantities.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { SkillView } from "@/lib/skills/views.ts";
import { BoundaryBadges, FlagBadges, KINDS, orDash } from "./labels.tsx";

const AGENTS_SHOWN = 2;
const DESCRIPTION_SHOWN = 300;

export function SkillRow({ skill, href }: { skill: SkillView; href: string }): ReactNode {
  const { name, kind, agent, description = "", flags, use } = skill;
  const boundaries = skill.boundaries.filter((each) => agent === undefined || each.agent === agent);
  const figures = {
    [use.runs === 1 ? "run" : "runs"]: use.runs.toLocaleString("en"),
    failed: orDash(use.failure_rate, percentage),
    median: orDash(use.median_ms, elapsed),
  };
  return (
    <li>
      <Link
        href={href}
        className="flex flex-wrap items-center gap-x-6 gap-y-1.5 px-4 py-2.5 -outline-offset-2 hover:bg-hover/50 md:px-5"
      >
        <span className="min-w-0 flex-1 basis-72">
          <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <span className="font-mono font-medium wrap-anywhere">
              <VisibleText text={name} />
            </span>
            {kind !== "reported" && <Badge>{KINDS[kind]}</Badge>}
            <FlagBadges flags={flags} />
          </span>
          <span className="block truncate text-muted">
            <VisibleText text={description.slice(0, DESCRIPTION_SHOWN).split("\n")[0] || "No description"} />
          </span>
        </span>
        <span className="w-full space-y-1 text-xs text-muted md:w-72">
          {boundaries.slice(0, AGENTS_SHOWN).map((each) => (
            <span key={each.agent} className="flex items-center gap-1 md:justify-end">
              <span className="mr-1 truncate">
                <VisibleText text={each.agent} />
              </span>
              <BoundaryBadges outcomes={each.outcomes} />
            </span>
          ))}
          {boundaries.length > AGENTS_SHOWN && (
            <span className="block md:text-right">and {boundaries.length - AGENTS_SHOWN} more</span>
          )}
        </span>
        <span className="flex gap-4 tabular-nums md:gap-2">
          {Object.entries(figures).map(([label, figure]) => (
            <span key={label} className="md:w-16 md:text-right">
              {figure} <span className="text-xs text-muted md:block">{label}</span>
            </span>
          ))}
        </span>
      </Link>
    </li>
  );
}

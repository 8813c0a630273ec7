import { CircleHelp, FileDiff, KeyRound, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { LANES } from "@/components/pawprints/panels/lanes.ts";
import { Badge } from "@/components/ui/badge.tsx";
import type { Tone } from "@/components/ui/tone.ts";
import type { SkillKind } from "@/lib/skills/definition.ts";
import type { AgentBoundary, Flag } from "@/lib/skills/views.ts";

interface Label {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

export const KINDS: Record<SkillKind, string> = {
  reported: "Reported",
  hosted: "Hosted",
  instructions: "SKILL.md",
};

export const FLAG_LABELS: Record<Flag, Label> = {
  changed: { label: "Changed", tone: "warn", icon: FileDiff },
  unnamed: { label: "In no boundary", tone: "warn", icon: CircleHelp },
  needs_credential: { label: "No credential", tone: "bad", icon: KeyRound },
};

function badges(labels: Label[]): ReactNode {
  return labels.map(({ label, tone, icon }) => (
    <Badge key={label} tone={tone} icon={icon}>
      {label}
    </Badge>
  ));
}

export function FlagBadges({ flags }: { flags: Flag[] }): ReactNode {
  return badges(flags.map((flag) => FLAG_LABELS[flag]));
}

export function BoundaryBadges({ outcomes }: Pick<AgentBoundary, "outcomes">): ReactNode {
  return outcomes.length > 0 ? badges(outcomes.map((each) => LANES[each])) : <Badge>Nothing published</Badge>;
}

/** A skill that has not run has no rate and no times. */
export function orDash(value: number | null, format: (value: number) => string): string {
  return value === null ? "–" : format(value);
}

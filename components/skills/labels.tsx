import { Ban, CircleHelp, FileDiff, Hand, KeyRound, Zap, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import type { Tone } from "@/components/ui/tone.ts";
import type { SkillKind } from "@/lib/skills/definition.ts";
import type { AgentBoundary, Flag } from "@/lib/skills/views.ts";
import type { Boundary } from "@/sdk/src/core/pawprint/pawprint.ts";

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

const BOUNDARY_LABELS: Record<Boundary, Label> = {
  auto: { label: "Auto", tone: "good", icon: Zap },
  ask_first: { label: "Ask first", tone: "accent", icon: Hand },
  never: { label: "Never", tone: "bad", icon: Ban },
};

function badges(labels: Label[]): ReactNode {
  return labels.map(({ label, ...look }) => (
    <Badge key={label} {...look}>
      {label}
    </Badge>
  ));
}

export function FlagBadges({ flags }: { flags: Flag[] }): ReactNode {
  return badges(flags.map((flag) => FLAG_LABELS[flag]));
}

export function BoundaryBadges({ outcomes }: Pick<AgentBoundary, "outcomes">): ReactNode {
  return outcomes.length > 0 ? (
    badges(outcomes.map((each) => BOUNDARY_LABELS[each]))
  ) : (
    <Badge>Nothing published</Badge>
  );
}

export function percentage(share: number | null): string {
  return share === null ? "–" : share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
}

export function duration(ms: number | null): string {
  if (ms === null) return "–";
  return ms < 1 ? "<1 ms" : ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

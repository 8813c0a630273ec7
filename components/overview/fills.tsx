import type { ReactNode } from "react";
import type { OutcomeName } from "@/lib/overview/outcomes.ts";

/** Each has a pattern of its own, drawn on a tile of 6 by 6, so that colour is never the only difference. */
export const OUTCOME_LOOKS: Record<OutcomeName, { label: string; colour: string; marks?: string }> = {
  ran: { label: "Ran", colour: "good" },
  open: { label: "Waiting or running", colour: "accent", marks: "M2 3h2" },
  declined: { label: "Not approved", colour: "warn", marks: "M-1 1l2-2M0 6l6-6M5 7l2-2" },
  blocked: { label: "Blocked", colour: "ink", marks: "M3 0v6" },
  failed: { label: "Failed or in doubt", colour: "bad", marks: "M0 0l6 6M0 6l6-6" },
  other: { label: "Simulated or unsupported", colour: "muted", marks: "M0 3h6" },
};

export function fillOf(outcome: OutcomeName): string {
  return `url(#fill-${outcome})`;
}

/** The page needs these once. */
export function Fills(): ReactNode {
  return (
    <svg aria-hidden className="absolute size-0">
      {Object.entries(OUTCOME_LOOKS).map(([outcome, { colour, marks }]) => (
        <pattern key={outcome} id={`fill-${outcome}`} width={6} height={6} patternUnits="userSpaceOnUse">
          <rect width={6} height={6} fill={`var(--color-${colour})`} fillOpacity={0.8} />
          {marks && <path d={marks} className="stroke-surface" strokeWidth={1.2} />}
        </pattern>
      ))}
    </svg>
  );
}

export function Swatch({ fill }: { fill: string }): ReactNode {
  return (
    <svg aria-hidden className="size-3 shrink-0 rounded-xs">
      <rect width="100%" height="100%" fill={fill} />
    </svg>
  );
}

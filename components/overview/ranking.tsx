import type { ReactNode } from "react";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { Panel, type PanelProps } from "./panel.tsx";
import { SearchLink } from "./search-link.tsx";

interface Rank {
  q: string;
  name: string;
  detail?: string;
  figure: ReactNode;
  /** The length of its bar, from 0 to 1. */
  share: number;
  /** A background class. */
  colour: string;
}

/** Bars with names too long for an axis. Each is a link that says all that its bar does. */
export function Ranking({ ranks, ...panel }: Omit<PanelProps, "children"> & { ranks: Rank[] }): ReactNode {
  return (
    <Panel {...panel}>
      <ol className="-mx-2">
        {ranks.map(({ q, name, detail, figure, share, colour }, place) => (
          <li key={place}>
            <SearchLink q={q} className="block space-y-1 rounded px-2 py-1.5 hover:bg-canvas">
              <span className="flex items-start justify-between gap-3">
                <span className="line-clamp-3 min-w-0 wrap-anywhere">
                  <VisibleText text={name} />{" "}
                  {detail && (
                    <span className="inline-block text-xs text-muted">
                      <VisibleText text={detail} />
                    </span>
                  )}
                </span>{" "}
                <span className="flex shrink-0 items-center gap-1.5 font-medium tabular-nums">{figure}</span>
              </span>
              <span className="block h-1.5 overflow-clip rounded-full bg-hover">
                <span
                  className={`block h-full min-w-0.5 ${colour}`}
                  style={{ width: `${100 * Math.min(share, 1)}%` }}
                />
              </span>
            </SearchLink>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

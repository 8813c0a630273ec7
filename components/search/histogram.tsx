"use client";
import clsx from "clsx";
import { useState, type PointerEvent, type ReactNode } from "react";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { counted } from "@/components/ui/counted.ts";
import type { Histogram as Counts } from "@/lib/search/count-receipts.ts";
import { hasTimes, ownZone, rangeBetween, type Address } from "./address.ts";
import { followIndex } from "./follow-index.ts";

/** Counting reads more than listing, so a busy project's chart follows less closely. */
const SPACING_MS = 1_000;

interface HistogramProps {
  projectId: string;
  address: Address;
  isLive: boolean;
  onRange(range: string): void;
}

function describeSpan(start: string, end: string): string {
  const isShort = Date.parse(end) - Date.parse(start) < 10 * 60_000;
  const format = new Intl.DateTimeFormat(undefined, {
    dateStyle: "medium",
    timeStyle: isShort ? "medium" : "short",
  });
  return format.formatRange(new Date(start), new Date(end));
}

/** The matches over time. A click on a bar, or a drag over several, narrows the search to them. */
export function Histogram({ projectId, address: { q, tz }, isLive, onRange }: HistogramProps): ReactNode {
  const [counts, setCounts] = useState<Counts>();
  const [error, setError] = useState<string>();
  const [pointed, setPointed] = useState<{ from?: number; at: number }>();
  useReloading(projectId, async (signal) => {
    if (counts && !isLive) return;
    const path = withQuery(projectApi(projectId, "receipts", "histogram"), {
      q,
      tz: hasTimes(q) ? tz : ownZone(),
      partial: "true",
    });
    await followIndex<Counts>(path, signal, {
      spacingMs: SPACING_MS,
      onAnswer: (next) => {
        setCounts(next);
        setError(undefined);
      },
      onError: setError,
    });
  });

  const buckets = counts?.buckets ?? [];
  const most = Math.max(1, ...buckets.map(({ count }) => count));
  const ends = pointed ? [pointed.from ?? pointed.at, pointed.at] : [];
  const marked = pointed ? buckets.slice(Math.min(...ends), Math.max(...ends) + 1) : [];
  const described = marked.length > 0 ? marked : buckets;
  const [first, last] = [described[0], described.at(-1)];
  const total = marked.length > 0 ? marked.reduce((sum, { count }) => sum + count, 0) : counts?.total;
  const barAt = ({ clientX, currentTarget }: PointerEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.max(0, Math.min(buckets.length - 1, Math.floor(((clientX - left) / width) * buckets.length)));
  };

  return (
    <section aria-label="Matches over time" className="shrink-0 border-b px-4 pt-2 pb-3 md:px-5">
      <p className="flex h-5 items-center justify-between gap-3 text-xs text-muted">
        <span className={clsx("font-medium tabular-nums", error ? "truncate text-bad" : "shrink-0 text-ink")}>
          {error ?? (total === undefined ? "Counting…" : counted(total, "receipt"))}
          {counts?.indexed !== undefined && " indexed so far"}
        </span>
        <span className="truncate">{first && last && describeSpan(first.start, last.end)}</span>
      </p>
      <div
        role="img"
        aria-label="A bar chart of the matches over time"
        className="mt-1 flex h-12 cursor-crosshair touch-pan-y gap-px border-b select-none md:h-14"
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          setPointed({ from: barAt(event), at: barAt(event) });
        }}
        onPointerMove={(event) => setPointed({ from: pointed?.from, at: barAt(event) })}
        onPointerLeave={() => setPointed(undefined)}
        onPointerUp={() => {
          if (pointed?.from !== undefined && first && last)
            onRange(rangeBetween(new Date(first.start), new Date(last.end)));
          setPointed(undefined);
        }}
      >
        {buckets.map((bucket) => (
          <div
            key={bucket.start}
            className={clsx("flex flex-1 items-end", marked.includes(bucket) && "bg-accent-soft")}
          >
            <div
              className={clsx("w-full rounded-t-xs", marked.includes(bucket) ? "bg-accent" : "bg-accent/65")}
              style={{ height: bucket.count > 0 ? `max(2px, ${(100 * bucket.count) / most}%)` : 0 }}
            />
          </div>
        ))}
      </div>
    </section>
  );
}

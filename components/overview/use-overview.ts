import { useEffect, useEffectEvent, useState } from "react";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { ownZone } from "@/components/search/address.ts";
import { followIndex } from "@/components/search/follow-index.ts";
import type { Overview } from "@/lib/overview/overview.ts";

/** A busy project changes all the time, and the charts needn't. */
const SPACING_MS = 3_000;
/** The range moves on and limits empty while nothing happens. */
const REFRESH_MS = 30_000;

interface Read {
  overview?: Overview;
  error?: string;
}

/** The figures for a view, or those of the one before it until they have come. */
export function useOverview(
  projectId: string,
  view: { range: string; agent: string | undefined },
): Read & { isStale: boolean } {
  // Only the browser knows its time zone, so the server's page comes without the figures.
  const path = withQuery(projectApi(projectId, "overview"), { ...view, partial: "true", tz: ownZone() });
  const [read, setRead] = useState<Read & { path: string }>();
  const reread = useEffectEvent(
    useReloading(
      projectId,
      (signal) =>
        followIndex<Overview>(path, signal, {
          spacingMs: SPACING_MS,
          onAnswer: (overview) => setRead({ path, overview }),
          onError: (error) => setRead({ path, error }),
        }),
      { everyMs: REFRESH_MS },
    ),
  );
  const isStale = read?.path !== path;
  const isOutdated = read !== undefined && isStale;
  useEffect(() => {
    if (isOutdated) reread();
  }, [isOutdated, path]);
  return { ...read, isStale };
}

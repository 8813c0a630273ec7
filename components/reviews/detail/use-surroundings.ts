import { useState } from "react";
import { get } from "@/components/data/api.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { pause } from "@/components/live/pause.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";

const SPACING_MS = 500;

type Surroundings = Pick<ReviewDetail, "limits" | "before" | "like">;

function surroundingsOf({ limits, before, like }: Surroundings): Surroundings {
  return { limits, before, like };
}

/** What other actions change about a waiting request, while the request itself stays as it is. */
export function useSurroundings(projectId: string, review: ReviewDetail): Surroundings {
  const [read, setRead] = useState<{ since: ReviewDetail; found: Surroundings }>();
  const shown = read?.since === review ? read.found : surroundingsOf(review);
  useReloading(projectId, async (signal) => {
    if (review.status !== "pending") return;
    // First, since the request has only just been read, and may only be passed through.
    await pause(SPACING_MS);
    const path = withQuery(projectApi(projectId, "reviews", review.action_id), { brief: "true" });
    const found = surroundingsOf(await get(path, signal));
    if (JSON.stringify(found) !== JSON.stringify(shown)) setRead({ since: review, found });
  });
  return shown;
}

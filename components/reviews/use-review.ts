import { useEffect, useEffectEvent, useRef, useState } from "react";
import { get } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";

/** The one on screen, and its neighbours. */
const MOST_KEPT = 4;
const STILL_MOVING = ["pending", "approved", "running", "in_doubt"];

interface Wanted {
  id: string | undefined;
  /** Its version in the list's latest read, if that had it. */
  listedVersion: number | undefined;
  /** Read ahead, so that it is there the moment the reviewer moves on. */
  nextId: string | undefined;
}

export interface LiveReview {
  review: ReviewDetail | undefined;
  error: string | undefined;
  reread: () => void;
}

/** The selected request in full. It may hold a megabyte, so it is read again only if it may have changed. */
export function useReview(
  projectId: string,
  { id, listedVersion, nextId }: Wanted,
  start?: ReviewDetail,
): LiveReview {
  const [kept, setKept] = useState(start ? [start] : []);
  const [failure, setFailure] = useState<{ id: string; message: string }>();
  const current = useRef(start);
  const find = (wanted: string | undefined): ReviewDetail | undefined =>
    kept.find(({ action_id }) => action_id === wanted);

  const read = async (wanted: string, signal: AbortSignal): Promise<ReviewDetail> => {
    const fresh = await get<ReviewDetail>(projectApi(projectId, "reviews", wanted), signal);
    setKept((all) =>
      [fresh, ...all.filter(({ action_id }) => action_id !== wanted)].filter(
        ({ action_id }, place) => place < MOST_KEPT || action_id === id,
      ),
    );
    return fresh;
  };
  const reload = useReloading(projectId, async (signal) => {
    if (!id) return;
    const known = current.current?.action_id === id ? current.current : undefined;
    if (!known || (STILL_MOVING.includes(known.status) && known.version < (listedVersion ?? Infinity))) {
      current.current = await read(id, signal).catch((thrown: unknown) => {
        if (!signal.aborted) setFailure({ id, message: messageOf(thrown) });
        throw thrown;
      });
    }
    if (nextId && !find(nextId)) await read(nextId, signal);
  });
  const catchUp = useEffectEvent(reload);
  useEffect(() => catchUp(), [id, listedVersion, nextId]);

  return {
    review: find(id),
    error: failure?.id === id ? failure?.message : undefined,
    reread: () => {
      current.current = undefined;
      reload();
    },
  };
}

import { get } from "@/components/data/api.ts";
import { pause } from "@/components/live/pause.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";

interface Follower<Answer> {
  /** After each answer, the last one too, so that a busy project is not read all the time. */
  spacingMs: number;
  onAnswer: (answer: Answer) => void;
  onError?: (message: string) => void;
}

/** Reads a search's answer, and again for as long as the index behind it is catching up. */
export async function followIndex<Answer extends { indexed?: number }>(
  path: string,
  signal: AbortSignal,
  { spacingMs, onAnswer, onError }: Follower<Answer>,
): Promise<void> {
  for (let isWhole = false; !isWhole; await pause(spacingMs)) {
    const answer = await get<Answer>(path, signal).catch((thrown: unknown) => {
      if (!signal.aborted) onError?.(messageOf(thrown));
      throw thrown;
    });
    onAnswer(answer);
    isWhole = answer.indexed === undefined;
  }
}

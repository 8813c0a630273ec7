import { request } from "@/components/data/api.ts";
import { eventsOf } from "@/components/data/events.ts";
import { pause } from "./pause.ts";

export type News = { project_id: string } | { renamed: string } | { connected: boolean };

const RETRY_MS = 1_000;
/** The console sends a heartbeat every five seconds. */
const SILENCE_MS = 20_000;

/** Follows the console's changes until `stop`, and connects again whenever the stream ends. */
export async function followChanges(tell: (news: News) => void, stop: AbortSignal): Promise<void> {
  for (;;) {
    await readStream(tell, stop).catch(() => {});
    if (stop.aborted) return;
    tell({ connected: false });
    await pause(RETRY_MS);
  }
}

/** Not an EventSource, which hides heartbeats and a refusal's cause, and gives up after a 503. */
async function readStream(tell: (news: News) => void, stop: AbortSignal): Promise<void> {
  const silence = new AbortController();
  const watch = (): number => window.setTimeout(() => silence.abort(), SILENCE_MS);
  let watchdog = watch();
  try {
    const response = await request("/v1/changes", { signal: AbortSignal.any([stop, silence.signal]) });
    tell({ connected: true });
    for await (const news of eventsOf<News>(response)) {
      clearTimeout(watchdog);
      watchdog = watch();
      if (news) tell(news);
    }
  } finally {
    clearTimeout(watchdog);
  }
}

import { followChanges, type News } from "./change-stream.ts";
import { inOneTab } from "./one-tab.ts";

const NAME = "pawly changes";

const listeners = new Set<(news: News) => void>();
let started = false;
let connected = true;

function deliver(news: News): void {
  if ("connected" in news) connected = news.connected;
  for (const listener of listeners) listener(news);
}

/** A browser allows six connections to a host, so one tab holds the stream and passes its news on. */
function start(): void {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = ({ data }: MessageEvent<News>) => deliver(data);
  const tell = (news: News): void => {
    channel.postMessage(news);
    deliver(news);
  };
  inOneTab(NAME, (stop) => followChanges(tell, stop));
}

export function onNews(listener: (news: News) => void): () => void {
  if (!started) start();
  started = true;
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function isConnected(): boolean {
  return connected;
}

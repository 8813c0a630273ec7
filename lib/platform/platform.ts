import { createHmac } from "node:crypto";
import type { Database } from "@/lib/db/database.ts";
import type { Signals } from "@/lib/db/signals.ts";
import type { Metrics } from "@/lib/metrics/metrics.ts";
import type { Config } from "./config.ts";

/** What one running console gives to every operation. */
export interface Platform {
  config: Config;
  db: Database;
  signals: Signals;
  /** Unset unless someone may read them. */
  metrics?: Metrics;
  secret: string;
  setupToken: string;
  /** Where this instance listens. */
  localUrl: string;
  /** The folder that holds package.json. */
  root: string;
  /** Aborts when the console begins to stop. Held requests and streams end on it. */
  stopping: AbortSignal;
  /** See `perConsole`. */
  state: Map<string, unknown>;
}

/**
 * A feature's in-memory state. It lives on the platform, by name, because a module is loaded once for the
 * server and again for the pages, and because tests run several consoles in one process.
 */
export function perConsole<State>(
  name: string,
  create: (platform: Platform) => State,
): (platform: Platform) => State {
  return (platform) => {
    if (!platform.state.has(name)) platform.state.set(name, create(platform));
    return platform.state.get(name) as State;
  };
}

/** Where people reach the console, for links. Never from a request's Host header, which its sender chooses. */
export function consoleUrl({ config, localUrl }: Platform): string {
  return config.publicUrl ?? localUrl;
}

/** A keyed hash under the console's secret. `purpose` keeps one use's values from serving another. */
export function sign(secret: string, purpose: string, text = ""): string {
  return createHmac("sha256", secret).update(`${purpose}\n${text}`).digest("hex");
}

const holder = globalThis as { pawlyPlatform?: Platform };

export function sharePlatformWithPages(platform: Platform): void {
  holder.pawlyPlatform = platform;
}

export function platformOfPages(): Platform {
  if (!holder.pawlyPlatform)
    throw new Error("Start the console with `npm start` or `npm run dev`, not with `next`.");
  return holder.pawlyPlatform;
}

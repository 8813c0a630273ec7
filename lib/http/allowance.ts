import type { IncomingMessage, ServerResponse } from "node:http";
import { LRUCache } from "lru-cache";
import { refuse } from "@/lib/platform/errors.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { MAX_BODY_BYTES } from "@/sdk/src/core/protocol/limits.ts";

/** A request counts once for each of these in its body, since a batch is as much work as many requests. */
const BYTES_A_COUNT = 16 * 1024;
const BURST_SECONDS = 5;

/** What one key or person may have under way at once. It bounds the commit queues and the held requests. */
const MOST = { requests: 20_000, bytes: 8 * MAX_BODY_BYTES, streams: 100 };
type Load = typeof MOST;

interface Allowance extends Load {
  /** A large request may take it below zero, or a low rate would never let one through. */
  counts: number;
  at: number;
}

const allowances = perConsole("allowances", () => new LRUCache<string, Allowance>({ max: 50_000 }));

/** Takes the request out of its caller's allowance on this instance, or refuses it before its body is read. */
export function spendAllowance(
  platform: Platform,
  caller: string,
  response: ServerResponse,
  streams: boolean,
): void {
  const { rateLimit } = platform.config;
  const now = performance.now() / 1000;
  const full = rateLimit * BURST_SECONDS;
  const allowance = allowances(platform).get(caller) ?? {
    counts: full,
    at: now,
    requests: 0,
    bytes: 0,
    streams: 0,
  };
  allowances(platform).set(caller, allowance);
  allowance.counts = Math.min(full, allowance.counts + (now - allowance.at) * rateLimit);
  allowance.at = now;

  const turnAway = (seconds: number, why: string): never => {
    response.setHeader("retry-after", Math.ceil(seconds));
    return refuse("rate_limited", why);
  };
  if (allowance.counts < 1)
    turnAway((1 - allowance.counts) / rateLimit, `This is over the limit of ${rateLimit} requests a second.`);
  const load: Load = { requests: 1, bytes: bytesOf(response.req), streams: Number(streams) };
  const kinds = Object.keys(MOST) as (keyof Load)[];
  const over = kinds.find((kind) => allowance[kind] + load[kind] > MOST[kind]);
  if (over)
    turnAway(1, `This would be more than ${MOST[over].toLocaleString("en")} ${over} under way at once.`);

  allowance.counts -= Math.max(1, Math.ceil(load.bytes / BYTES_A_COUNT));
  if (response.destroyed) return;
  for (const kind of kinds) allowance[kind] += load[kind];
  response.once("close", () => kinds.forEach((kind) => (allowance[kind] -= load[kind])));
}

/** A body of unknown length is taken to be the largest; one that has all arrived is as long as it is. */
function bytesOf({ headers, complete, readableLength }: IncomingMessage): number {
  const unannounced = complete ? readableLength : MAX_BODY_BYTES;
  return Math.min(
    Number(headers["content-length"] ?? (headers["transfer-encoding"] ? unannounced : 0)),
    MAX_BODY_BYTES,
  );
}

"use client";
import { useSyncExternalStore, type ReactNode } from "react";

const TICK_MS = 10_000;
const MINUTE = 60_000;
const WEEK = 7 * 24 * 60 * MINUTE;
const UNITS = [
  { name: "day", ms: 24 * 60 * MINUTE, from: 2 },
  { name: "hour", ms: 60 * MINUTE, from: 1.5 },
  { name: "minute", ms: MINUTE, from: 0 },
] as const;

const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

function everyTick(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

function fromNow(time: number): string {
  const ahead = time - Date.now();
  if (ahead < -WEEK) return day.format(time);
  // A few seconds ahead is more likely a difference between clocks than the future.
  if (Math.abs(ahead) < MINUTE) return ahead > TICK_MS ? "in under a minute" : "just now";
  const unit = UNITS.find(({ ms, from }) => Math.abs(ahead) >= ms * from) ?? UNITS[2];
  return relative.format(Math.round(ahead / unit.ms), unit.name).replace(".", "");
}

/**
 * "5 min ago", and after a week the date. With `precise`, the date, time and zone. It is blank on the server,
 * which doesn't know the reader's zone.
 */
export function Time({ at, precise }: { at: string; precise?: boolean }): ReactNode {
  const time = Date.parse(at);
  const text = useSyncExternalStore(
    everyTick,
    () => (precise ? exact.format(time) : fromNow(time)),
    () => "",
  );
  return (
    <time dateTime={at} title={text && exact.format(time)} className="whitespace-nowrap">
      {text}
    </time>
  );
}

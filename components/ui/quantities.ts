import { counted } from "./counted.ts";

const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000 };

/** A length of time that someone set, exactly: "90 minutes". */
export function lengthOf(ms: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => ms % size === 0) ?? ["second", 1_000];
  return counted(ms / size, unit);
}

/** A length of time that was measured, roughly: "1.5 hr". */
export function elapsed(ms: number): string {
  if (ms < 999.5) return `${Math.max(1, Math.round(ms))} ms`;
  const [unit, size] = Object.entries(UNITS).find(([, size]) => ms >= size) ?? ["second", 1_000];
  return (ms / size).toLocaleString("en", { style: "unit", unit, maximumFractionDigits: 1 });
}

export function figure(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: 10 });
}

export function percentage(share: number): string {
  return share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
}

import { z } from "zod";
import { refuse } from "@/lib/platform/errors.ts";
import { DAY_MS, parseDuration } from "@/sdk/src/core/pawprint/duration.ts";

/** What a search's dates are read against. */
export interface Clock {
  now: number;
  zone: string;
}

/** From its start up to, and without, its end. */
export interface Period {
  start: number;
  end: number;
}

const DATE =
  /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?)?)?$/i;

let latest: { zone: string; format: Intl.DateTimeFormat } | undefined;

/** Making one costs far more than using it. */
function offsetFormat(zone: string): Intl.DateTimeFormat {
  if (latest?.zone !== zone)
    latest = { zone, format: new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" }) };
  return latest.format;
}

export const timeZone = z
  .string()
  .max(100)
  .refine((zone) => {
    try {
      return Boolean(offsetFormat(zone));
    } catch {
      return false;
    }
  }, "must be a time zone such as Europe/Oslo")
  .default("UTC")
  .describe("The time zone of dates that name none.");

function offsetIn(text: string): number {
  const [, sign, hours = "0", minutes = "0"] = /([+-])(\d\d):?(\d\d)/.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** What the zone's clocks show at that time, as if it were UTC. */
export function wallTime(time: number, zone: string): number {
  return zone === "UTC" ? time : time + offsetIn(offsetFormat(zone).format(time));
}

/** When the zone's clocks first show that, or jump past it. */
export function timeAtWall(wall: number, zone: string): number {
  const [early, late] = [wall - DAY_MS, wall + DAY_MS].map((near) => wall - (wallTime(near, zone) - near));
  return [early, late].find((time) => wallTime(time as number, zone) === wall) ?? (early as number);
}

/** A date stands for its whole day, month or year, and a time or an age for an instant. */
function parsePeriod(filter: string, text: string, { now, zone }: Clock): Period {
  const word = text.toLowerCase();
  const inZone = (start: number, end: number): Period => ({
    start: timeAtWall(start, zone),
    end: timeAtWall(end, zone),
  });
  if (word === "today" || word === "yesterday") {
    const day = (Math.floor(wallTime(now, zone) / DAY_MS) - (word === "today" ? 0 : 1)) * DAY_MS;
    return inZone(day, day + DAY_MS);
  }
  const age = word === "now" ? 0 : parseDuration(text.replace(/^(now)?-|\s*ago$/gi, ""));
  if (age !== undefined) return { start: now - age, end: now - age };

  const [, year, month, day, hour, minute = "00", second = "00", fraction = "", offset] =
    DATE.exec(text) ?? [];
  if (year === undefined) {
    const forms = "2027-01-31, 2027-01-31T14:30, today, yesterday, or an age such as 90m or 7d";
    refuse("invalid_query", `${filter}: can't read the time ${text}. Write ${forms}.`);
  }
  const written = `${year}-${month ?? "01"}-${day ?? "01"}T${hour ?? "00"}:${minute}:${second}`;
  const date = new Date(`${written}${fraction}Z`);
  const wall = date.getTime();
  if (Number.isNaN(wall) || !date.toISOString().startsWith(written))
    refuse(
      "invalid_query",
      `${filter}: There is no such date or time as ${text}. Dates go year, month, day.`,
    );
  if (offset) return { start: wall - offsetIn(offset), end: wall - offsetIn(offset) };
  if (hour) return inZone(wall, wall);
  return inZone(wall, day ? wall + DAY_MS : date.setUTCMonth(date.getUTCMonth() + (month ? 1 : 12)));
}

/** The times that `after:`, `before:` or `on:` lets through. */
export function periodOf(filter: string, text: string, clock: Clock): Period {
  const period = parsePeriod(filter, text, clock);
  if (filter === "after") return { start: period.start, end: Infinity };
  if (filter === "before") return { start: -Infinity, end: period.start };
  if (period.start === period.end)
    refuse("invalid_query", `on: takes a day, a month or a year, not ${text}. Use after: or before:.`);
  return period;
}

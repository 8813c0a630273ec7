export const DAY_MS = 86_400_000;

const UNITS: [name: string, spelling: RegExp, ms: number][] = [
  ["w", /^(w|weeks?)$/i, 7 * DAY_MS],
  ["d", /^(d|days?)$/i, DAY_MS],
  ["h", /^(h|hrs?|hours?)$/i, 3_600_000],
  // A capital M might mean months.
  ["m", /^(m|[Mm]in(ute)?s?)$/, 60_000],
  ["s", /^(s|sec(ond)?s?)$/i, 1000],
  ["ms", /^ms$/, 1],
];

/** Keeps every deadline a valid date. */
const MAX_MS = 36_500 * DAY_MS;

/** Milliseconds in `90s`, `1h30m` or `3 days`; undefined for anything else, zero included. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  const rest = text.trim().replace(/(\d+(?:\.\d+)?)\s*([a-z]+)\s*/giy, (_, count: string, unit: string) => {
    total += Number(count) * (UNITS.find(([, spelling]) => spelling.test(unit))?.[2] ?? NaN);
    return "";
  });
  return rest === "" && total >= 1 && total <= MAX_MS ? Math.round(total) : undefined;
}

export function formatDuration(ms: number): string {
  const [name, , size] = UNITS.find((unit) => ms % unit[2] === 0 && ms > unit[2]) ?? ["ms", undefined, 1];
  return `${ms / size}${name}`;
}

import { QUANTITY } from "@/lib/platform/quantity.ts";
import { identifies, MASKED, type Sample, type Value } from "./sample.ts";

/** One test in a suggested condition. */
export interface Clause {
  text: string;
  /** For the sentence, which is true only if it mentions every test. */
  words: string;
  /** Undefined when it can't be told. */
  holds(sample: Sample): boolean | undefined;
}

/** How many approvals it takes to vouch for one value, or for the top of a range. */
const SUPPORT = 5;
const MOST_VALUES = 8;
const LOOKS_NUMERIC = /^-?[\d.,]+$/;

export function quantity(sample: Sample, field: string): number | undefined {
  const value = sample.fields.get(field);
  return typeof value === "number" && value >= 0 ? value : undefined;
}

export function share(sample: Sample, part: string, whole: string): number | undefined {
  const [top, bottom] = [quantity(sample, part), quantity(sample, whole)];
  return top !== undefined && bottom ? top / bottom : undefined;
}

function isUnknown(sample: Sample, ...fields: string[]): boolean {
  return sample.isObscure || fields.some((field) => sample.fields.get(field) === MASKED);
}

function nameOf(field: string): string {
  return field.slice(field.indexOf(".") + 1);
}

/** The round number up to which these values are dense, so that a few large ones vouch for nothing. */
function denseTop(values: number[]): { low: number; high: number } | undefined {
  const sorted = values.toSorted((a, b) => a - b);
  const [low = 0] = sorted;
  const top = sorted.findLast((value, place) => (sorted[place - SUPPORT + 1] ?? -Infinity) >= value * 0.8);
  if (top === undefined) return undefined;
  const step = 10 ** (Math.floor(Math.log10(top || 1)) - 1);
  const rounded = Number((Math.floor(top / step + 1e-9) * step).toPrecision(2));
  return { low, high: rounded >= low ? Math.min(rounded, top) : top };
}

/** Up to the most that was approved often: from the least, or from nothing where less is safer. */
export function rangeClause(pool: Sample[], field: string): Clause | undefined {
  const range = denseTop(pool.flatMap((sample) => quantity(sample, field) ?? []));
  if (!range || range.high > Number.MAX_SAFE_INTEGER) return undefined;
  const { low, high } = range;
  const name = nameOf(field);
  const isOpenBelow = low > 0 && field.startsWith("args.") && QUANTITY.test(name.split(".").at(-1) ?? "");
  const [text, words] = isOpenBelow
    ? [`${field} > 0 && ${field} <= ${high}`, `${name} up to ${high}`]
    : low === high
      ? [`${field} == ${low}`, `${name} ${low}`]
      : [`${field} >= ${low} && ${field} <= ${high}`, `${name} from ${low} to ${high}`];
  return orMissing(pool, field, {
    text,
    words,
    holds(sample) {
      const value = quantity(sample, field) ?? NaN;
      return isUnknown(sample, field) ? undefined : (isOpenBelow ? value > 0 : value >= low) && value <= high;
    },
  });
}

export function shareClause(pool: Sample[], part: string, whole: string): Clause | undefined {
  const most = denseTop(pool.flatMap((sample) => share(sample, part, whole) ?? []))?.high;
  if (most === undefined) return undefined;
  return {
    text: `${part} <= ${whole}${most === 1 ? "" : ` * ${most}`}`,
    words: `${nameOf(part)} at most ${most === 1 ? "" : `${Number((most * 100).toPrecision(6))}% of `}${nameOf(whole)}`,
    holds: (sample) =>
      isUnknown(sample, part, whole) ? undefined : (share(sample, part, whole) ?? NaN) <= most,
  };
}

/** For a field that takes few values: those that were approved often. */
export function valuesClause(pool: Sample[], field: string): Clause | undefined {
  const counts = new Map<Value, number>();
  for (const { fields } of pool) {
    const value = fields.get(field);
    if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const common = [...counts].filter(([value, count]) => count >= SUPPORT && typeof value !== "symbol");
  const sum = (entries: [Value, number][]): number => entries.reduce((total, [, count]) => total + count, 0);
  if (common.length === 0 || common.length > MOST_VALUES || sum(common) < 0.8 * sum([...counts]))
    return undefined;
  const values = common.map(([value]) => value).sort();
  const literals = values.map((value) => JSON.stringify(value));
  return orMissing(pool, field, {
    text: values.length === 1 ? `${field} == ${literals[0]}` : `${field} in [${literals.join(", ")}]`,
    words:
      values.length <= 2
        ? `${nameOf(field)} ${literals.join(" or ")}`
        : `one of ${values.length} values of ${nameOf(field)}`,
    holds: (sample) =>
      isUnknown(sample, field) ? undefined : values.includes(sample.fields.get(field) as Value),
  });
}

function orMissing(pool: Sample[], field: string, clause: Clause): Clause {
  const lacks = (sample: Sample): boolean => !sample.isObscure && !sample.fields.has(field);
  if (pool.filter(lacks).length < SUPPORT) return clause;
  return {
    text: `(!has(${field}) || ${clause.text})`,
    words: `${clause.words} or none`,
    holds: (sample) => lacks(sample) || clause.holds(sample),
  };
}

export function fieldsOf(pool: Sample[]): { numeric: string[]; other: string[] } {
  const isNumeric = new Map<string, boolean>();
  for (const { fields } of pool) {
    for (const [field, value] of fields)
      isNumeric.set(field, isNumeric.get(field) || typeof value === "number");
  }
  const names = [...isNumeric.keys()].sort();
  return {
    numeric: names.filter((name) => isNumeric.get(name)),
    other: names.filter((name) => !isNumeric.get(name)),
  };
}

/** What keeps a rule to calls like these. Undefined if they have a quantity that can't be bounded. */
export function fenceAround(pool: Sample[]): Clause[] | undefined {
  if (pool.some(({ isUnbounded }) => isUnbounded)) return undefined;
  const { numeric, other } = fieldsOf(pool);
  const clauses = numeric
    .filter((field) => field.startsWith("args."))
    .map((field) => rangeClause(pool, field) ?? absence(field));
  for (const field of other) {
    const clause = valuesClause(pool, field);
    const values = pool.map(({ fields }) => fields.get(field));
    if (clause) clauses.push(clause);
    else if (!field.startsWith("args.") || identifies(field)) continue;
    else if (values.filter((value) => value !== undefined).length < SUPPORT) clauses.push(absence(field));
    else if (
      values.every((value) => value === undefined || (typeof value === "string" && LOOKS_NUMERIC.test(value)))
    )
      return undefined;
  }
  const most = pool.map(({ argumentCount }) => argumentCount).sort((a, b) => b - a)[SUPPORT - 1] ?? 0;
  return [
    ...clauses,
    {
      text: `size(args) <= ${most}`,
      words: `at most ${most} argument${most === 1 ? "" : "s"}`,
      holds: ({ argumentCount }) => argumentCount <= most,
    },
  ];
}

function absence(field: string): Clause {
  return {
    text: `!has(${field})`,
    words: `no ${nameOf(field)}`,
    holds: (sample) => (sample.isObscure ? undefined : !sample.fields.has(field)),
  };
}

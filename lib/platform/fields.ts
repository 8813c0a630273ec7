import { z } from "zod";
import { isJsonObject, type JsonObject } from "@/sdk/src/core/json.ts";
import { MAX_NAME_LENGTH, MAX_NOTE_LENGTH } from "@/sdk/src/core/protocol/limits.ts";
import { snapshot } from "@/sdk/src/core/protocol/snapshot.ts";
import { refuse } from "./errors.ts";

const DAY_SECONDS = 24 * 60 * 60;

/** Text that goes into a column of its own, where PostgreSQL refuses NUL and mangles lone surrogates. */
function columnText(maxLength: number): z.ZodString {
  return z
    .string()
    .min(1, "must not be empty")
    .max(maxLength)
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), "must not hold control characters");
}

export const id = z
  .string()
  .regex(/^[\w-]{1,100}$/, { error: "must be 1 to 100 letters, digits, _ or -", abort: true });
export const displayName = z.string().trim().pipe(columnText(100));
export const agentId = columnText(MAX_NAME_LENGTH);
/** Checked before it is lowered, which would turn the Kelvin sign into the k of someone else's address. */
export const email = z
  .string()
  .trim()
  .pipe(z.email({ pattern: z.regexes.html5Email }).max(254).toLowerCase());
export const note = z.string().max(MAX_NOTE_LENGTH);
export const instant = z.iso.datetime({ offset: true });

/** Named fields within the limits of size and depth. `z.record` would drop a field named `__proto__`. */
export function fields(part: string): z.ZodType<JsonObject> {
  return z
    .unknown()
    .meta({ type: "object", description: "At most 1 MB, nested at most 64 deep." })
    .transform((value) => {
      // Only its checks are wanted. The request holds the value anyway, and a copy would double that.
      const copy = snapshot(value, part);
      return isJsonObject(value) ? value : copy;
    });
}

/** The same in a response. */
export const shownFields = z.unknown().meta({ type: "object" }) as z.ZodType<JsonObject>;

/** How long a replaced credential goes on working. */
export const overlapSeconds = z
  .number()
  .min(0)
  .max(30 * DAY_SECONDS)
  .default(DAY_SECONDS);

/** An agent's Pawprint by its SHA-256, with its text when the console doesn't have that yet. */
export const pawprintFile = z.object({ hash: z.hex().length(64), source: z.string().optional() });

export function cursorLike(form: RegExp): z.ZodOptional<z.ZodString> {
  return z.string().regex(form, "must be a next_cursor from an earlier page").optional();
}

export const pageQuery = z.object({
  cursor: cursorLike(/^\d{1,15}$/),
  limit: z.coerce.number().int().min(1).max(500).default(100),
});

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next_cursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}

/** A list that is always short enough for one page. */
export function wholePage<Item>(items: Item[]): Page<Item> {
  return { items, next_cursor: null };
}

/** Ask for one more item than `limit`: it tells whether there is a next page. */
export function cutPage<Item>(
  found: Item[],
  limit: number,
  cursorOf: (last: Item) => string | number | bigint,
): Page<Item> {
  const items = found.slice(0, limit);
  return { items, next_cursor: found.length > limit ? String(cursorOf(items.at(-1) as Item)) : null };
}

/** Otherwise a list of a million wrong items makes a million errors. Zod's types leave this option out. */
const STOP_EARLY = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;

/** Checks what came from outside, and refuses it with its first faults. */
export function parseInput<Output>(schema: z.ZodType<Output>, given: unknown): Output {
  const { data, error } = schema.safeParse(given, STOP_EARLY);
  return error ? refuse("invalid_request", describeIssues(error)) : data;
}

/** Names each wrong field, without quoting its value. */
export function describeIssues(error: z.ZodError): string {
  const described = error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  return `${described.join("; ")}.`;
}

import { visibleJson } from "@/lib/platform/hidden-characters.ts";
import { QUANTITY } from "@/lib/platform/quantity.ts";
import type { MaskedSecret } from "@/sdk/src/core/call.ts";
import type { Json, JsonObject } from "@/sdk/src/core/json.ts";

/** One way to bound an argument in a grant. */
interface Bound {
  words: string;
  /** Undefined where any value will do. */
  clause?: string;
}

interface BoundedField {
  name: string;
  choices: Bound[];
  /** Undefined where no choice is safe enough to make for the reviewer. */
  suggested: Bound | undefined;
}

/** A condition has room for 2,000 characters. */
const LONGEST_CLAUSE = 600;
const ANYTHING: Bound = { words: "anything" };
const RESERVED =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;

function member(path: string, name: string): string {
  return /^[a-z]\w*$/i.test(name) && !RESERVED.test(name) ? `${path}.${name}` : `${path}[${literal(name)}]`;
}

/** A value in CEL, on one line and with nothing hidden. */
function literal(value: Json): string {
  // The digits of a huge number would be read as an exact integer, which the argument is not.
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  // The Pawprint's parser takes a bare U+FFFD for a fault of encoding.
  return visibleJson(value).replaceAll(/\n */g, "").replaceAll("\uFFFD", "\\ufffd");
}

/** Leaf by leaf, since values of mixed types can't be compared whole. */
function equality(path: string, value: Json): string {
  if (typeof value !== "object" || value === null) return `${path} == ${literal(value)}`;
  const parts = Object.entries(value).map(([name, inner]) =>
    equality(Array.isArray(value) ? `${path}[${name}]` : member(path, name), inner),
  );
  return [`size(${path}) == ${parts.length}`, ...parts].join(" && ");
}

/** The suggestion is this very call, with smaller amounts allowed too. The reviewer widens it from there. */
export function boundedFields(args: JsonObject, secrets: readonly MaskedSecret[]): BoundedField[] {
  return Object.entries(args).map(([name, value]) => {
    const path = member("args", name);
    const clause = equality(path, value);
    // A condition can't read a masked secret, nor spell half of a surrogate pair.
    const isMasked = secrets.some(({ path }) => path[0] === name);
    if (isMasked || clause.length > LONGEST_CLAUSE || /\\ud[89a-f]/.test(clause))
      return { name, choices: [ANYTHING], suggested: undefined };
    const exactly = { words: `exactly ${literal(value)}`, clause };
    if (typeof value !== "number" || value <= 0)
      return { name, choices: [exactly, ANYTHING], suggested: exactly };
    const atMost = {
      words: `above 0 and at most ${value}`,
      clause: `${path} > 0 && ${path} <= ${literal(value)}`,
    };
    return { name, choices: [exactly, atMost, ANYTHING], suggested: QUANTITY.test(name) ? atMost : exactly };
  });
}

/** It also shuts out arguments that this call doesn't have, such as `force`. */
export function conditionOf(names: string[], bounds: (Bound | undefined)[]): string {
  const noOthers = names.length > 0 ? `args.all(name, name in ${literal(names)})` : "size(args) == 0";
  return [...bounds.flatMap((bound) => bound?.clause ?? []), noOthers].join(" && ");
}

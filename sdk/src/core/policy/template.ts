import type { Call } from "../call.ts";
import { ValueError } from "../pawprint/errors.ts";
import { suggestFrom } from "../pawprint/suggest.ts";
import { valueAt, type Path } from "./paths.ts";

/** Literal text and the fields between it. */
export type Template = (string | Path)[];

const ROOTS = ["args", "context", "facts", "capability", "objective"];
const FIELD = /^[\p{L}\p{N}_$-]+(\.[\p{L}\p{N}_$-]+|\[\d+\])*$/u;
const MAX_VALUE_LENGTH = 120;

/** Reads `Refund {args.amount}`. Throws a ValueError. */
export function parseTemplate(source: string): Template {
  return source.split(/\{([^{}]*)\}/).map((piece, index) => {
    const isField = index % 2 === 1;
    if (isField ? !FIELD.test(piece.trim()) : /[{}]/.test(piece)) {
      const suggestion = "Write one field in single braces, such as {args.amount}.";
      throw new ValueError(`The braces in "${source}" don't hold a field.`, suggestion);
    }
    if (!isField) return piece;
    const [root = "", ...steps] = piece
      .trim()
      .split(/[.[\]]+/)
      .filter(Boolean);
    if (ROOTS.includes(root)) return [root, ...steps];
    throw new ValueError(
      `"${root}" is not a part of a call.`,
      suggestFrom(root, ROOTS),
      source.indexOf(`{${piece}`),
    );
  });
}

/** A template whose scheme and host are written out, so that no value can change where it leads. */
export function parseLink(source: string): Template {
  const template = parseTemplate(source);
  const start = String(template[0]) + (template.length === 1 ? "/" : "");
  if (/^https?:\/\/[^\s/\\?#]+[/?#]/i.test(start) && URL.canParse(start)) return template;
  throw new ValueError(
    "A link must start with http:// or https:// and a host with no field in it.",
    "Write it like https://shop.example/orders/{args.order_id}.",
  );
}

export function renderTitle(template: Template, call: Call): string {
  const show = (path: Path): string => {
    // A value with line breaks or direction marks could pass for the title's own words.
    const text = (textAt(call, path) ?? "?").replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, " ");
    return (text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text).toWellFormed();
  };
  return template.map((part) => (typeof part === "string" ? part : show(part))).join("");
}

/** Undefined when a value is missing, or is a dot segment that would lead to another page. */
export function renderLink(template: Template, call: Call): string | undefined {
  const parts = template.map((part) => {
    if (typeof part === "string") return part;
    const text = textAt(call, part);
    return text === undefined || /^\.{0,2}$/.test(text) ? undefined : encodeURIComponent(text.toWellFormed());
  });
  return parts.includes(undefined) ? undefined : parts.join("");
}

function textAt(call: Call, path: Path): string | undefined {
  const value = valueAt(call, path) ?? undefined;
  return typeof value === "string" || value === undefined ? value : JSON.stringify(value);
}

/** A stretch of text to hide. */
export interface Span {
  start: number;
  end: number;
  kind: string;
  /** Set if it may well be no secret. Records hide it, but a model doesn't lose it and nobody is asked. */
  unlikely?: boolean;
}

export type Category = "secret" | "personal";

export const PLACEHOLDER = /\[(?:secret|personal):[a-z0-9_]{1,40}\]/g;
/** Ends a text that was too long for a record. */
export const CUT = "…[cut]";
const WHOLE_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);

export function placeholder(category: Category, kind: string): string {
  return `[${category}:${kind}]`;
}

export function isPlaceholder(value: unknown): boolean {
  return typeof value === "string" && WHOLE_PLACEHOLDER.test(value);
}

/** Visits each match of a global pattern that can't match empty text. `matchAll` would copy the pattern. */
export function eachMatch(pattern: RegExp, text: string, visit: (match: RegExpExecArray) => void): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) visit(match);
}

export function matchEnd(sticky: RegExp, text: string, position: number): number | undefined {
  sticky.lastIndex = position;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}

export function spanAt(start: number, text: string, kind: string): Span {
  return { start, end: start + text.length, kind };
}

export function spanOf(match: RegExpExecArray, kind: string): Span {
  return spanAt(match.index, match[0], kind);
}

/** In order, with overlapping spans joined. Of two that start together, the one found first names the kind. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) merged.push(span);
    else Object.assign(last, { end: Math.max(last.end, span.end), unlikely: last.unlikely && span.unlikely });
  }
  return merged;
}

export function replaceSpans(text: string, merged: readonly Span[], category: Category): string {
  let result = "";
  let position = 0;
  for (const { start, end, kind } of merged) {
    result += text.slice(position, start) + placeholder(category, kind);
    position = end;
  }
  return result + text.slice(position);
}

/** The few characters before a position, where a label would be. */
export function textBefore(text: string, position: number, length: number): string {
  return text.slice(Math.max(0, position - length), position);
}

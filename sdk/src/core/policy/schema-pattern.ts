import { compilePattern } from "./pattern.ts";

interface Matcher {
  test(text: string): boolean;
  /** Ajv tells a schema's patterns apart by this. */
  toString(): string;
}

/** An escape, a class, or a mark of a pattern's structure. */
const TOKEN = /\\[^]|\[(?:\\[^]|[^\]\\])*\]|[()|]/g;
const LOOKAHEAD = /^\(\?[=!]/;

/**
 * RE2 has no lookahead, with which Zod and its like write an email address or a host's name. One that comes
 * straight after `^` is only a further test of the same text.
 */
export function compileSchemaPattern(pattern: string): Matcher {
  const tests: [source: string, mustMatch: boolean][] = [];
  let [start, depth] = [1, 0];
  for (const { 0: token, index } of pattern.startsWith("^(?") ? pattern.matchAll(TOKEN) : []) {
    if (token === "|" && depth === 0) return compilePattern(pattern);
    if (token === "(") depth++;
    if (token !== ")" || --depth > 0 || !LOOKAHEAD.test(pattern.slice(start, start + 3))) continue;
    if (/[?*+{]/.test(pattern.charAt(index + 1))) return compilePattern(pattern);
    tests.push([`^(?:${pattern.slice(start + 3, index)})`, pattern[start + 2] === "="]);
    start = index + 1;
  }
  if (tests.length === 0) return compilePattern(pattern);
  tests.push([`^${pattern.slice(start)}`, true]);
  const compiled = tests.map(([source, mustMatch]) => ({ expression: compilePattern(source), mustMatch }));
  return {
    test: (text) => compiled.every(({ expression, mustMatch }) => expression.test(text) === mustMatch),
    toString: () => pattern,
  };
}

/** A place in a Pawprint's text. Both numbers start at 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Problem extends Position {
  message: string;
  suggestion?: string;
}

const MAX_PROBLEMS_IN_MESSAGE = 20;

export function problemAt({ line, column }: Position, message: string, suggestion?: string): Problem {
  return suggestion === undefined ? { line, column, message } : { line, column, message, suggestion };
}

export function byPosition(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}

export function formatProblem({ line, column, message, suggestion }: Problem): string {
  return `line ${line}, column ${column}: ${message}${suggestion ? ` ${suggestion}` : ""}`;
}

/** A Pawprint that can't be used, with everything that is wrong with it, in the order of the text. */
export class PawprintError extends Error {
  override readonly name = "PawprintError";
  readonly problems: Problem[];

  constructor(problems: readonly Problem[], file?: string) {
    // An alias repeats its anchor's problems.
    const distinct = [...new Map(problems.map((each) => [formatProblem(each), each])).values()];
    const lines = distinct.sort(byPosition).slice(0, MAX_PROBLEMS_IN_MESSAGE).map(formatProblem);
    if (distinct.length > lines.length) lines.push(`and ${distinct.length - lines.length} more`);
    super([`The Pawprint is not valid${file === undefined ? "" : ` (${file})`}:`, ...lines].join("\n  "));
    this.problems = distinct;
  }
}

/** A fault inside one value, thrown by code that doesn't know where the value stands in the file. */
export class ValueError extends Error {
  readonly suggestion: string | undefined;
  /** The part of the value that is at fault: an offset into text, or a key of a schema. */
  readonly at: number | string | undefined;

  constructor(message: string, suggestion?: string, at?: number | string) {
    super(message);
    this.suggestion = suggestion;
    this.at = at;
  }
}

/** What to do about a line that was copied from a chat, a web page or a program. */
export function pastingHint(line: string): string | undefined {
  if (/^\s*```/.test(line)) return "Remove the Markdown fence (```) from around the text.";
  if (/^\s*\/[/*]/.test(line)) return 'A comment starts with "#".';
  if (/[^\S \t]/.test(line)) return "This line has a no-break or wide space: type an ordinary one.";
  return undefined;
}

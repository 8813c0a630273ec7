import { Trial, type Verdict } from "../../core/gate/trial.ts";
import { parsePawprint } from "../../core/pawprint/parse.ts";
import { parseFile } from "./read-file.ts";

/** The command line's word for each decision. */
export const WORDS = {
  allow: "allow",
  require_approval: "ask",
  deny: "deny",
  unsupported_goal: "no_match",
} as const;

/** Decides calls by one Pawprint file. */
export class Judge extends Trial {
  readonly file: string;

  constructor(file: string) {
    super({ file: parseFile(file, parsePawprint) });
    this.file = file;
  }

  /** Why the verdict is what it is: the deciding entries first, each with its place. */
  explain({ decision, reasons, candidates = [] }: Verdict): string[] {
    if (decision === "unsupported_goal") {
      const names = candidates.map(({ capability, score }) => `${capability} (${score})`).join(", ");
      return [`No capability clearly fits this goal.${names && ` Nearest: ${names}.`}`];
    }
    return reasons.map(({ effect, line, entry, code, message }) => {
      const place = line === undefined ? "" : `${this.file}:${line} `;
      return `${effect === decision ? "decided by" : "overruled:"} ${place}[${entry ?? code}] ${message}`;
    });
  }
}

export const TIME_FORM = "a time with its zone, such as 2030-01-31T09:00:00Z";

/** Undefined unless the text is a real instant that means the same on every machine. */
export function parseTime(text: string): number | undefined {
  const day = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/.exec(text)?.[1];
  const time = Date.parse(text);
  // Date.parse turns 30 February into a day in March.
  return day && !Number.isNaN(time) && new Date(day).toJSON()?.startsWith(day) ? time : undefined;
}

import { lintPawprint } from "../../core/pawprint/lint.ts";
import { parsePawprint } from "../../core/pawprint/parse.ts";
import { CommandError, defineCommand, EXIT, type Finding } from "../support/command.ts";
import { formatFinding, plural } from "../support/print.ts";
import { parseFile } from "../support/read-file.ts";

interface Checked {
  file: string;
  valid: boolean;
  id?: string;
  errors: Finding[];
  warnings: Finding[];
}

export const command = defineCommand({
  help: `Usage: pawly validate <pawprint>... [--strict] [--json]

Lists each error, and what is legal but probably wrong, with its file, line and column.

  --strict  Fail on warnings too
  --json    Print the findings as JSON

Exit code: 0 valid, 1 not valid, 2 a file could not be read.`,
  options: { strict: { type: "boolean" } },
  positionals: [1, Infinity],
  run(paths, { strict }) {
    const files = paths.map(check);
    const ok = files.every(({ valid, warnings }) => valid && !(strict && warnings.length > 0));
    return { exitCode: ok ? EXIT.ok : EXIT.failed, json: { ok, files }, lines: files.flatMap(describe) };
  },
});

function check(file: string): Checked {
  try {
    const pawprint = parseFile(file, parsePawprint);
    const warnings = lintPawprint(pawprint).map((warning) => ({
      file,
      severity: "warning" as const,
      ...warning,
    }));
    return { file, valid: true, id: pawprint.id, errors: [], warnings };
  } catch (error) {
    if (!(error instanceof CommandError && error.code === "invalid_file")) throw error;
    return { file, valid: false, errors: error.problems, warnings: [] };
  }
}

function describe({ file, valid, errors, warnings }: Checked): string[] {
  const verdict = valid
    ? `is valid${warnings.length > 0 ? `, with ${plural(warnings.length, "warning")}` : ""}.`
    : `is not valid: ${plural(errors.length, "error")}.`;
  return [...[...errors, ...warnings].map(formatFinding), `${file} ${verdict}`];
}

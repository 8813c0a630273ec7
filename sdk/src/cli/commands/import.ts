import { createReadStream } from "node:fs";
import { basename } from "node:path";
import type { Intake } from "../../core/audit/intake.ts";
import { messageOf } from "../../core/refusal.ts";
import { CommandError, defineCommand, EXIT } from "../support/command.ts";
import { plural } from "../support/print.ts";
import { requireFile } from "../support/read-file.ts";
import { CONNECTION_HELP, Remote } from "../sync/remote.ts";

type Imported = Intake & { file: string };

export const command = defineCommand({
  help: `Usage: pawly import <audit file>... [--project ID]

Sends audit files, this SDK's or Python Pawly's, to the console. What it has already is left out, so a file can
be sent again. Give rotated files oldest first.

${CONNECTION_HELP}

Exit code: 0 every line was taken, 1 some were skipped, 2 error.`,
  options: { project: { type: "string" } },
  positionals: [1, Infinity],
  async run(paths, options) {
    paths.forEach(requireFile);
    const remote = await Remote.open(options.project);
    const files: Imported[] = [];
    for (const file of paths) {
      const intake = await remote
        .importFile(basename(file), createReadStream(file))
        .catch((error: unknown) => {
          const code = error instanceof CommandError ? error.code : "error";
          throw new CommandError(code, `${file}: ${messageOf(error)}`);
        });
      files.push({ file, ...intake });
    }
    return {
      exitCode: files.some(({ skipped }) => skipped > 0) ? EXIT.failed : EXIT.ok,
      json: { files },
      lines: files.flatMap(describe),
    };
  },
});

function describe({ file, accepted, duplicates, skipped, problems }: Imported): string[] {
  return [
    `${file}: ${plural(accepted, "event")} imported, ${duplicates} there already, ${plural(skipped, "line")} skipped.`,
    ...problems.map(({ line, message }) => `  ${file}:${line}: ${message}`),
    ...(skipped > problems.length ? [`  and ${skipped - problems.length} more`] : []),
  ];
}

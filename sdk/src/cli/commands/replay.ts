import { parsePawprint } from "../../core/pawprint/parse.ts";
import { CallLog } from "../replay/logged-calls.ts";
import { rejudge, type Change } from "../replay/rejudge.ts";
import { loadRegistry, rerun, SKIPS, type Rerun } from "../replay/rerun.ts";
import { CommandError, defineCommand, EXIT } from "../support/command.ts";
import { WORDS } from "../support/judge.ts";
import { LinePrinter, plural } from "../support/print.ts";
import { parseFile } from "../support/read-file.ts";

interface Totals {
  counts: Record<string, number>;
  sentence: string;
  isClean: boolean;
}

export const command = defineCommand({
  help: `Usage: pawly replay <log file> [--execute --module FILE | --pawprint FILE] [--json]

Lists the calls that were allowed or approved and then succeeded, in order. Nothing runs without --execute.

  --execute        Run them, with the functions of the module's ReplayRegistry and no others
  --module FILE    A script that exports a ReplayRegistry, as "registry" or by default
  --pawprint FILE  List instead the decisions that this Pawprint would change
  --json           Print JSON Lines: one for each call, and the summary last

Exit code: 0 all is well; 1 a line is torn, a call failed or could not be replayed, or a decision changed; 2 error.`,
  options: {
    execute: { type: "boolean" },
    module: { type: "string" },
    pawprint: { type: "string" },
    json: { type: "boolean" },
  },
  positionals: [1, 1],
  async run([file = ""], { execute = false, module, pawprint, json = false }) {
    if (execute !== (module !== undefined))
      throw new CommandError(
        "usage",
        "--execute and --module go together: only a ReplayRegistry is ever run.",
      );
    if (execute && pawprint !== undefined)
      throw new CommandError("usage", "--pawprint only compares decisions, so it can't go with --execute.");

    const log = new CallLog(file);
    const printer = new LinePrinter();
    const listing =
      pawprint === undefined ? replay(log, module, printer, json) : compare(log, pawprint, printer, json);
    const { counts, sentence, isClean } = await listing.finally(() => printer.flush());
    return {
      exitCode: isClean && log.torn.count === 0 ? EXIT.ok : EXIT.failed,
      json: { summary: { ...counts, torn: log.torn } },
      jsonOnOneLine: true,
      lines: [sentence, ...describeTorn(file, log.torn)],
    };
  },
});

async function replay(
  log: CallLog,
  module: string | undefined,
  printer: LinePrinter,
  json: boolean,
): Promise<Totals> {
  const registry = module === undefined ? undefined : await loadRegistry(module);
  const counts = { would_run: 0, ran: 0, failed: 0, skipped: 0 };
  let isClean = true;
  for await (const call of rerun(log, registry)) {
    counts[call.status]++;
    isClean &&= call.status !== "failed" && call.reason !== "masked" && call.reason !== "no_request";
    const isFull = printer.add(json ? JSON.stringify(call) : describeCall(call));
    if (isFull || registry) await printer.flush();
  }
  const sentence = registry
    ? `${plural(counts.ran, "call")} ran, ${counts.failed} failed, ${counts.skipped} skipped.`
    : `${plural(counts.would_run, "call")} would run, ${counts.skipped} skipped. This was a dry run.`;
  return { counts, sentence, isClean };
}

async function compare(log: CallLog, pawprint: string, printer: LinePrinter, json: boolean): Promise<Totals> {
  const counts = { changed: 0, same: 0, not_compared: 0 };
  for (const change of rejudge(log, parseFile(pawprint, parsePawprint))) {
    counts[typeof change === "string" ? change : "changed"]++;
    if (typeof change === "string") continue;
    if (printer.add(json ? JSON.stringify(change) : describeChange(change))) await printer.flush();
  }
  const { changed, same, not_compared } = counts;
  const rest = not_compared > 0 ? ` ${not_compared} more could not be compared.` : "";
  const sentence = `${pawprint} would change ${changed} of ${plural(changed + same, "decision")}.${rest}`;
  return { counts, sentence, isClean: changed === 0 };
}

function describeCall({ line, status, capability, args, reason, error }: Rerun): string {
  const why = reason ? SKIPS[reason] : error;
  const what = args ? `${capability} ${JSON.stringify(args)}` : capability;
  return `line ${line}: ${status.replace("_", " ")} ${what}${why ? ` (${why})` : ""}`;
}

function describeChange({ line, was, now, capability, args, reasons, masked }: Change): string {
  const why = [...reasons, ...(masked ? ["Judged on masked values."] : [])].join(" ");
  return `line ${line}: ${WORDS[was]} → ${WORDS[now]} ${capability} ${JSON.stringify(args)} (${why})`;
}

function describeTorn(file: string, { count, lines, last_line }: CallLog["torn"]): string[] {
  if (count === 0) return [];
  return [
    `${plural(count, "line")} could not be read: ${lines.map((line) => `${file}:${line}`).join(", ")}${count > lines.length ? " and more" : ""}.`,
    ...(last_line ? ["The last line is torn, as by a crash in the middle of a write."] : []),
  ];
}

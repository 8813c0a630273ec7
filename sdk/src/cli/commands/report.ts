import { summariseAudit, type Counts, type Summary } from "../support/audit-summary.ts";
import { defineCommand, EXIT } from "../support/command.ts";
import { plural } from "../support/print.ts";

export const command = defineCommand({
  help: `Usage: pawly report <audit file>... [--json]

Counts each action once, by its last status. Lists the actions whose outcome is unknown, and the
lines that can't be read, such as one torn by a crash.

  --json  Print the summary as JSON

Exit code: 0 every line was read, 1 some were not, 2 a file is missing or is no audit file.`,
  options: {},
  positionals: [1, Infinity],
  run(files) {
    const summary = summariseAudit(files);
    return {
      exitCode: summary.torn.count > 0 ? EXIT.failed : EXIT.ok,
      json: summary,
      lines: describe(summary),
    };
  },
});

function describe(summary: Summary): string[] {
  const { actions, events, first_at, last_at, statuses, capabilities, blocked_by, unsettled, torn } = summary;
  const totals = Object.fromEntries(
    Object.entries(capabilities).map(([name, counts]) => [
      name,
      Object.values(counts).reduce((a, b) => a + b),
    ]),
  );
  const split = (name: string): string =>
    `${name}: ${ranked(capabilities[name] ?? {})
      .map(([status, count]) => `${count} ${status}`)
      .join(", ")}`;
  const rows = (counts: Counts, text = (name: string): string => name): string[] =>
    ranked(counts).map(([name, count]) => `${String(count).padStart(String(actions).length)}  ${text(name)}`);
  return [
    `${plural(actions, "action")} in ${plural(events, "event")}${first_at ? `, from ${first_at} to ${last_at}` : ""}.`,
    ...section("By last status", rows(statuses)),
    ...section("By capability", rows(totals, split)),
    ...section("Blocked by", rows(blocked_by)),
    ...section(
      "Started, outcome unknown",
      unsettled.map(({ id, status, capability }) => `${id}  ${status}  ${capability}`),
      (statuses.in_doubt ?? 0) + (statuses.running ?? 0),
    ),
    ...section(
      "Torn or unreadable lines",
      torn.lines.map(({ file, line }) => `${file}:${line}`),
      torn.count,
    ),
  ];
}

function ranked(counts: Counts): [string, number][] {
  return Object.entries(counts).sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1));
}

function section(heading: string, rows: string[], total = rows.length): string[] {
  const rest = total > rows.length ? [`and ${total - rows.length} more`] : [];
  return total === 0 ? [] : ["", heading, ...[...rows, ...rest].map((row) => `  ${row}`)];
}

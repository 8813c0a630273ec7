import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parsePawprint } from "../../core/pawprint/parse.ts";
import { readText } from "../../runtime/read-text.ts";
import { CommandError, defineCommand } from "../support/command.ts";
import { parseFile } from "../support/read-file.ts";
import { outputOf, type Outcome } from "../sync/outcome.ts";
import { CONNECTION_HELP, Remote } from "../sync/remote.ts";
import { plain, TrackedFile } from "../sync/tracked-file.ts";

export const command = defineCommand({
  help: `Usage: pawly pull <pawprint>... [--agent ID] [--force] [--project ID]

Writes the published text into each file. It never replaces changes that were not published.

  --agent ID      For one file that doesn't exist yet. Otherwise the file's own id is used
  --force         Replace whatever the file holds
${CONNECTION_HELP}

Exit code: 0 written or nothing to pull, 1 both a file and the console have changes, 2 error.`,
  options: { agent: { type: "string" }, force: { type: "boolean" }, project: { type: "string" } },
  positionals: [1, Infinity],
  async run(paths, { agent, force = false, project }) {
    if (agent !== undefined && paths.length > 1)
      throw new CommandError("usage", "--agent goes with one file.");
    const files = paths.map((path) => [path, agent ?? agentOf(path)] as const);
    const remote = await Remote.open(project);
    const outcomes: Outcome[] = [];
    for (const [path, id] of files) outcomes.push(await pull(remote, path, id, force));
    return outputOf(outcomes);
  },
});

function agentOf(path: string): string {
  if (readText(path) !== undefined) return parseFile(path, parsePawprint).id;
  throw new CommandError("missing_file", `There is no file at ${path}. Name its agent with --agent.`);
}

async function pull(remote: Remote, file: string, agent: string, force: boolean): Promise<Outcome> {
  const tracked = new TrackedFile(file, remote.projectId);
  const latest = await remote.latest(agent);
  if (!latest) throw new CommandError("not_published", `Nothing is published for ${agent}.`);
  const { version } = latest;
  const local = readText(file);
  if (local !== undefined && plain(local) === plain(latest.source)) {
    tracked.noteSynced(latest);
    return { file, agent, status: "unchanged", version, message: `unchanged from version ${version}.` };
  }
  if (local !== undefined && !force) {
    if (tracked.descendsFrom(latest)) {
      const message = `nothing to pull: it is ahead of version ${version}.`;
      return { file, agent, status: "ahead", version, message };
    }
    const pushed = tracked.wasSyncedAs(local) ? local : (await remote.lastPushed(agent))?.source;
    if (pushed === undefined || plain(pushed) !== plain(local)) {
      const message = `not replaced by version ${version}, since it has changes of its own. Commit it, pull with --force, then put them back with git's help.`;
      return { file, agent, status: "conflict", version, message };
    }
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, latest.source);
  tracked.noteSynced(latest);
  return {
    file,
    agent,
    status: "pulled",
    version,
    message: `now version ${version}, by ${latest.published_by}.`,
  };
}

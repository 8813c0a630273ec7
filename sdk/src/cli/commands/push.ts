import { parsePawprint } from "../../core/pawprint/parse.ts";
import type { Pawprint } from "../../core/pawprint/pawprint.ts";
import { CommandError, defineCommand } from "../support/command.ts";
import { parseFile } from "../support/read-file.ts";
import { outputOf, type Outcome } from "../sync/outcome.ts";
import { CONNECTION_HELP, Remote } from "../sync/remote.ts";
import { plain, TrackedFile } from "../sync/tracked-file.ts";

interface Options {
  note?: string;
  force?: boolean;
  "dry-run"?: boolean;
}

export const command = defineCommand({
  help: `Usage: pawly push <pawprint>... [--note TEXT] [--dry-run] [--force] [--project ID]

Publishes each file under its id, unless that text is published already. It never replaces a version that the
file was not made from.

  --note TEXT     What changed, for the history
  --dry-run       Say what would happen, and change nothing
  --force         Replace whatever is published
${CONNECTION_HELP}

Exit code: 0 published or unchanged, 1 the console has changes that a file lacks, 2 error.`,
  options: {
    note: { type: "string" },
    "dry-run": { type: "boolean" },
    force: { type: "boolean" },
    project: { type: "string" },
  },
  positionals: [1, Infinity],
  async run(paths, options) {
    // One bad file stops them all, before any is published.
    const files = paths.map((path) => [path, parseFile(path, parsePawprint)] as const);
    const twin = files.find(([, { id }], place) => files.findIndex(([, other]) => other.id === id) < place);
    if (twin)
      throw new CommandError("usage", `${twin[0]} has the id ${twin[1].id}, and so does an earlier file.`);
    const remote = await Remote.open(options.project);
    const outcomes: Outcome[] = [];
    for (const [path, pawprint] of files) outcomes.push(await push(remote, path, pawprint, options));
    return outputOf(outcomes);
  },
});

async function push(remote: Remote, file: string, pawprint: Pawprint, options: Options): Promise<Outcome> {
  const { id: agent, source } = pawprint;
  const { note, force, "dry-run": isDry } = options;
  const tracked = new TrackedFile(file, remote.projectId);
  const latest = await remote.latest(agent);
  const version = latest?.version ?? 0;
  if (latest && plain(latest.source) === plain(source)) {
    if (!isDry) tracked.noteSynced(latest);
    return { file, agent, status: "unchanged", version, message: `unchanged from version ${version}.` };
  }
  if (latest && !force && !tracked.descendsFrom(latest)) {
    const advice = latest.pushed
      ? "Fetch git's whole history and merge, or run pawly pull"
      : "Run pawly pull";
    const message = `not published, since it was not made from version ${version}, by ${latest.published_by}. ${advice}. --force replaces that version.`;
    return { file, agent, status: "conflict", version, message };
  }
  if (isDry)
    return { file, agent, status: "would_publish", version, message: `would be version ${version + 1}.` };
  try {
    const published = await remote.publish(agent, { source, base_version: version, note });
    tracked.noteSynced({ version: published, source });
    return {
      file,
      agent,
      status: "published",
      version: published,
      message: `published as version ${published}.`,
    };
  } catch (error) {
    // Someone published in between, so the file is judged against their version.
    if (error instanceof CommandError && error.code === "stale_version")
      return push(remote, file, pawprint, options);
    throw error;
  }
}

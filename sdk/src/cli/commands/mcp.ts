import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parsePawprint } from "../../core/pawprint/parse.ts";
import { FileSink } from "../../runtime/audit/file-sink.ts";
import { settingsOf } from "../../runtime/cloud/options.ts";
import { sha256 } from "../../runtime/crypto.ts";
import { httpAddress } from "../../runtime/http-address.ts";
import { Pawly } from "../../runtime/pawly.ts";
import { reportSkills, type Reporter } from "../../runtime/skills/report-skills.ts";
import { startChild } from "../mcp/child.ts";
import { foldersOf } from "../mcp/folders.ts";
import type { GatewaySettings } from "../mcp/gateway.ts";
import { givenHeaders } from "../mcp/http-headers.ts";
import { HttpUpstream } from "../mcp/http.ts";
import { serve } from "../mcp/serve.ts";
import type { Report } from "../mcp/tool-list.ts";
import { CommandError, defineCommand } from "../support/command.ts";
import { parseFile, requirePawprint } from "../support/read-file.ts";
import { serverSettings } from "../support/server-environment.ts";
import { chooseServices, hasConsole } from "../support/services.ts";
import { workspaceAt } from "../support/workspace.ts";

const HELP = `Usage: pawly mcp --pawprint FILE [options] (-- COMMAND... | --url URL)

  --pawprint FILE   The rules
  --managed ID      In place of a file: the Pawprint that is published in the console
  --url URL         A Streamable HTTP server, in place of a command. PAWLY_MCP_TOKEN is its bearer token
  --header TEXT     "Name: value" for that server, in which \${NAME} is read from the environment. Repeatable
  --wait SECONDS    How long a call waits for its review before it answers "pending" (45)
  --project FOLDER  The project for risk.paths, and where the server's relative paths start
  --run ID          Names the run, within which a repeated call finds its review. By default, one for each server
  --audit FILE      Record here. With no console, the default is in ~/.pawly/mcp

With PAWLY_API_KEY set, the console decides, asks and records.`;

/** Clients give up at 60, and an approved call still has to run. */
const DEFAULT_WAIT_SECONDS = 45;

interface Server {
  connect: GatewaySettings["connect"];
  /** For the catalog. Arguments, paths and queries are left out, since they can hold secrets. */
  label: string;
  /** What tells it from another server, and from another account at the same one. */
  identity: unknown;
}

function serverOf(words: string[], url: string | undefined, headers: string[] = []): Server {
  const [program] = words;
  if (program && url === undefined) {
    if (headers.length > 0) throw new CommandError("usage", "--header goes with --url.");
    return {
      connect: (listener) => startChild(words, listener),
      label: basename(program),
      // Only a console has approvals to keep apart, and only its key keeps the environment from being guessed.
      identity: [resolve("."), words, hasConsole() ? serverSettings() : []],
    };
  }
  if (program || url === undefined)
    throw new CommandError("usage", "Give the server's command after --, or its --url.");
  const [address, given] = [httpAddress(url, "--url"), givenHeaders(headers)];
  return {
    connect: (listener) => new HttpUpstream(address, given, listener),
    label: address.host,
    identity: [url, given],
  };
}

/** Whoever reads a receipt sees this, and could try passwords against a plain hash. */
function runIdOf(identity: Server["identity"]): string {
  return `mcp-${sha256(JSON.stringify([process.env.PAWLY_API_KEY?.trim(), identity])).slice(0, 16)}`;
}

function waitMsOf(given: string | undefined): number {
  if (given === undefined) return DEFAULT_WAIT_SECONDS * 1000;
  if (/^\d{1,5}(\.\d+)?$/.test(given)) return Math.round(Number(given) * 1000);
  throw new CommandError("usage", "--wait must be a number of seconds, under 100000.");
}

function agentOf(file: string | undefined, managed: string | undefined): Omit<Reporter, "settings"> {
  if (!managed) {
    const pawprint = parseFile(requirePawprint(file), parsePawprint);
    return { agent: pawprint.id, pawprint };
  }
  if (file !== undefined || !hasConsole())
    throw new CommandError("usage", "--managed takes the place of --pawprint, and needs PAWLY_API_KEY.");
  return { agent: managed, pawprint: undefined };
}

export const command = defineCommand({
  help: HELP,
  options: {
    pawprint: { type: "string" },
    managed: { type: "string" },
    url: { type: "string" },
    header: { type: "string", multiple: true },
    wait: { type: "string" },
    project: { type: "string" },
    run: { type: "string" },
    audit: { type: "string" },
  },
  positionals: [0, Infinity],
  run(words, given) {
    const { connect, label, identity } = serverOf(words, given.url, given.header);
    const waitMs = waitMsOf(given.wait);
    const { agent, pawprint } = agentOf(given.pawprint, given.managed);
    const { policy, audit, sink } = chooseServices("mcp", agent, given.audit, FileSink);
    const source = `MCP server (${label})`;
    const report: Report = (tools) =>
      reportSkills(
        { settings: settingsOf({}, agent), agent, pawprint },
        tools.map((tool) => ({ ...tool, source })),
      );
    const ownFiles = [given.pawprint, given.audit, dirname(fileURLToPath(import.meta.url))];
    return serve({
      pawly: new Pawly(pawprint ?? { managed: agent }, { policy, audit }),
      runId: given.run || runIdOf(identity),
      waitMs,
      workspace:
        given.url && !given.project ? undefined : workspaceAt(foldersOf(given.project, words), ownFiles),
      connect,
      report: sink ? undefined : report,
    });
  },
});

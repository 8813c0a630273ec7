import type { Readable } from "node:stream";
import type { Intake } from "../../core/audit/intake.ts";
import { isJsonObject } from "../../core/json.ts";
import type { Problem } from "../../core/refusal.ts";
import { apiUrlOf } from "../../runtime/cloud/options.ts";
import { Endpoint, NoReply, type Reply } from "../../runtime/endpoint.ts";
import { CommandError } from "../support/command.ts";

export const CONNECTION_HELP = `  --project ID    Its id or name. Defaults to PAWLY_PROJECT, then to your only project
  --json          Print the outcome as JSON

PAWLY_USER_TOKEN is a user token, from your account's page. PAWLY_API_URL is the console's address.`;

export interface Version {
  version: number;
  source: string;
  pushed: boolean;
  published_by: string;
}

/** For each part of a file. It is longer than the console gives one to arrive. */
const UPLOAD_MS = 6 * 60_000;

/** One project on the console. */
export class Remote {
  readonly projectId: string;

  private constructor(projectId: string) {
    this.projectId = projectId;
  }

  static async open(wanted = process.env.PAWLY_PROJECT): Promise<Remote> {
    const { items } = await call<{ items: { id: string; name: string; is_demo: boolean }[] }>("/v1/projects");
    const [project, other] = items.filter(({ id, name, is_demo }) =>
      wanted ? [id, name].includes(wanted) : !is_demo,
    );
    if (project && !other) return new Remote(project.id);
    const fault = wanted
      ? `"${wanted}" is not exactly one of your projects.`
      : "Name a project with --project.";
    throw new CommandError(
      "usage",
      [`${fault} You have:`, ...items.map(({ id, name }) => `  ${id}  ${name}`)].join("\n"),
    );
  }

  async latest(agent: string): Promise<Version | null> {
    return (await call<{ published: Version | null }>(this.#path(agent))).published;
  }

  /** The newest that came from a file, among the last 500. */
  async lastPushed(agent: string): Promise<Version | undefined> {
    const { items } = await call<{ items: Omit<Version, "source">[] }>(
      `${this.#path(agent)}/versions?limit=500`,
    );
    const found = items.find(({ pushed }) => pushed);
    return found && call<Version>(`${this.#path(agent)}/versions/${found.version}`);
  }

  async publish(
    agent: string,
    body: { source: string; base_version: number; note?: string },
  ): Promise<number> {
    const put: Send = (endpoint) => endpoint.put({ ...body, pushed: true });
    return (await call<{ version: number }>(this.#path(agent), put)).version;
  }

  importFile(name: string, file: Readable): Promise<Intake> {
    const path = `/v1/projects/${this.projectId}/imports?name=${encodeURIComponent(name)}`;
    return call(path, (endpoint) => endpoint.upload(file), UPLOAD_MS);
  }

  #path(agent: string): string {
    return `/v1/projects/${this.projectId}/pawprints/${encodeURIComponent(agent)}`;
  }
}

type Send = (endpoint: Endpoint) => Promise<Reply>;

async function call<Answer>(
  path: string,
  send: Send = (endpoint) => endpoint.get(),
  timeoutMs = 30_000,
): Promise<Answer> {
  const token = process.env.PAWLY_USER_TOKEN?.trim();
  if (!token)
    throw new CommandError(
      "missing_token",
      "Set PAWLY_USER_TOKEN to a user token, from your account's page.",
    );
  const endpoint = new Endpoint({
    url: apiUrlOf() + path,
    token,
    timeoutMs,
    maxResponseBytes: 32 * 1024 * 1024,
  });
  const { status, ok, body } = await send(endpoint).catch((error: unknown) => {
    if (!(error instanceof NoReply)) throw error;
    throw new CommandError(
      "console_unreachable",
      `The console at ${endpoint.origin} could not be reached (${error.message}).`,
    );
  });
  if (ok && isJsonObject(body)) return body as Answer;
  const problem = (body as { error?: Problem } | undefined)?.error;
  if (problem?.code) throw new CommandError(problem.code, problem.message);
  throw new CommandError(
    "unexpected_answer",
    `${endpoint.origin} answered ${status}, not as Pawly does. Check PAWLY_API_URL.`,
  );
}

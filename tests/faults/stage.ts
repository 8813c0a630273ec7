import { onTestFinished } from "vitest";
import { OWNER, setUpConsole } from "../support/api.ts";
import { databaseProxy } from "../support/database-proxy.ts";
import { consoleProcess } from "../support/processes.ts";
import { faultyProxy } from "../support/proxy.ts";
import { roundRobin } from "../support/round-robin.ts";
import { freshSettings, scratchFolder, serverSettings } from "../support/storage.ts";
import { joinedMember } from "../support/team.ts";
import { agentSlot } from "./agents.ts";
import type { Evidence } from "./evidence.ts";
import { ownPostgres } from "./own-postgres.ts";

const AGENTS = 2;

export interface Staging {
  database: "embedded" | "postgres";
  /** Another build of the console. */
  script?: string;
}

/** Agents and reviewers → a faulty proxy → a balancer → the consoles → a faulty proxy → PostgreSQL. */
export async function setStage({ database, script }: Staging, evidence: Evidence) {
  const began = Date.now();
  const postgres = database === "postgres" ? await ownPostgres() : undefined;
  const wire = postgres && (await databaseProxy(postgres.url));
  const settings = wire ? serverSettings(wire.url) : await freshSettings(false);
  const consoles = await Promise.all(
    Array.from({ length: postgres ? 2 : 1 }, () => consoleProcess(settings, script)),
  );
  // Short, so that faults outlast it. On a machine that is slow to start a console, every request would.
  const patienceMs = Math.max(1_500, Math.round((Date.now() - began) / 6));
  const balancer = await roundRobin();
  onTestFinished(balancer.close);
  balancer.targets.push(...consoles.map(({ url }) => url));
  const proxy = await faultyProxy(balancer.url);
  const project = await setUpConsole(balancer.url);
  const env = {
    PAWLY_API_URL: proxy.url,
    PAWLY_API_KEY: project.apiKey,
    PAWLY_SPOOL_DIR: scratchFolder(),
    PATIENCE_MS: patienceMs,
  };
  return {
    patienceMs,
    postgres,
    wire,
    consoles,
    proxy,
    project,
    agents: Array.from({ length: AGENTS }, () => agentSlot(env, evidence)),
    reviewers: [{ email: OWNER.email, token: project.token }, await joinedMember(project)],
  };
}
export type Stage = Awaited<ReturnType<typeof setStage>>;

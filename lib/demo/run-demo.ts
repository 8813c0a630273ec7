import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { z } from "zod";
import { operation, personOf, type UserScope } from "@/lib/access/scope.ts";
import { parseStored, STORED_ACTION } from "@/lib/actions/stored-action.ts";
import { onlyRow, type Queryable } from "@/lib/db/database.ts";
import { topics } from "@/lib/db/signals.ts";
import { lockLedger } from "@/lib/ledger/head.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { foundProject } from "@/lib/projects/projects.ts";
import { demoKey } from "./demo-key.ts";

const AGENT = "support-agent";

export const demoSchema = z.object({ project_id: z.string() });

const UNFINISHED = `SELECT ${STORED_ACTION} AS stored FROM actions a
  WHERE a.project_id = $1 AND a.status IN ('pending', 'approved') AND a.agent = '${AGENT}' LIMIT 1`;

// The same on every instance until a request is answered, so that two agents that start together share their calls.
const NEXT_RUN = `SELECT 'run_' || left(md5($1 || count(*)), 14) AS id FROM ledger_events
  WHERE project_id = $1 AND type IN ('approved', 'rejected', 'expired', 'cancelled')`;

const runs = perConsole("demo runs", () => new Map<string, Promise<string>>());

/** Starts the example agent in the demo project, unless it is at work already. Resolves once it has asked. */
export const runDemo = operation(
  "projects:manage",
  async (scope: UserScope, _input: object): Promise<z.infer<typeof demoSchema>> => {
    const { platform, organisationId } = scope;
    const running = runs(platform);
    let started = running.get(organisationId);
    if (!started) {
      const forget = (): boolean => running.delete(organisationId);
      running.set(organisationId, (started = start(scope, forget)));
      started.catch(forget);
    }
    return { project_id: await started };
  },
);

async function start(scope: UserScope, onExit: () => void): Promise<string> {
  const { platform } = scope;
  const { projectId, apiKey } = await platform.db.transaction(async (tx) => {
    const projectId = await demoProject(tx, scope);
    return {
      projectId,
      apiKey: await demoKey(tx, scope, { projectId, name: "Example agent", agent: AGENT }),
    };
  });
  platform.signals.send([topics.projects]);

  // After a restart, the same run picks up the requests that the last agent left waiting.
  const [unfinished] = await platform.db.sql<{ stored: string }>(UNFINISHED, [projectId]);
  const runId =
    (unfinished && parseStored(unfinished.stored).record.request.run_id) ??
    onlyRow(await platform.db.sql<{ id: string }>(NEXT_RUN, [projectId])).id;
  const agent = spawnAgent(platform, apiKey, runId);
  agent.once("exit", onExit);
  await Promise.race([
    once(agent, "message"),
    once(agent, "exit").then(([code]) =>
      Promise.reject(new Error(`The example agent ended early, with code ${code}.`)),
    ),
  ]);
  return projectId;
}

async function demoProject(tx: Queryable, scope: UserScope): Promise<string> {
  // Instances take turns, so that the second finds the first one's project.
  await lockLedger(tx, scope.organisationId);
  const where = { organisationId: scope.organisationId, isDemo: true };
  const project =
    (await tx.prisma.project.findFirst({ where })) ??
    (await foundProject(tx, personOf(scope), { ...where, name: "Demo" }));
  return project.id;
}

/** A process of its own, with nothing but a key and the console's address, like any other agent. */
function spawnAgent({ root, localUrl, stopping }: Platform, apiKey: string, runId: string): ChildProcess {
  const env = {
    PAWLY_API_KEY: apiKey,
    PAWLY_API_URL: localUrl,
    PAWLY_SPOOL_DIR: process.env.PAWLY_SPOOL_DIR,
    NODE_ENV: process.env.NODE_ENV,
  };
  const agent = fork(join(root, "dist", "demo", "agent.js"), [runId], {
    env,
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    signal: stopping,
  });
  // Being stopped with the console is reported as an error.
  return agent.on("error", () => {});
}

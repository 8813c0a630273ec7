import { setMaxListeners } from "node:events";
import { readFile } from "node:fs/promises";
import type { Server } from "node:http";
import { join } from "node:path";
import { lockDataFolder, secretOfFolder, secretPlace } from "@/lib/db/data-folder.ts";
import type { Database } from "@/lib/db/database.ts";
import { migrate } from "@/lib/db/migrate.ts";
import { migrationsFolder } from "@/lib/db/migration-files.ts";
import { Relay } from "@/lib/db/relay.ts";
import { openServer } from "@/lib/db/server.ts";
import { Signals } from "@/lib/db/signals.ts";
import { sendError, sendFailure } from "@/lib/http/respond.ts";
import { apiHandler, type Handler } from "@/lib/http/router.ts";
import { traceRequest } from "@/lib/http/trace.ts";
import { runJobs } from "@/lib/jobs/jobs.ts";
import { StartupError, type Config } from "@/lib/platform/config.ts";
import { sign, type Platform } from "@/lib/platform/platform.ts";
import { SDK_PATH, SDK_TARBALL } from "@/lib/platform/release.ts";
import { opensSigningKey } from "@/lib/proof/signing-key.ts";
import { ENDPOINTS } from "./api/index.ts";
import { drain, listen } from "./listen.ts";
import { METRICS_PATH, serveMetrics } from "./metrics.ts";

export interface ConsoleOptions {
  config: Config;
  /** The folder that holds package.json. */
  root: string;
  /** Without it, only the API is served. */
  pages?: (platform: Platform, server: Server) => Promise<Handler>;
  onProgress?: (step: string) => void;
}

export interface RunningConsole {
  platform: Platform;
  stop(): Promise<void>;
}

/** Starts everything, cheapest check first. If a step fails, the earlier ones are undone. */
export async function startConsole(options: ConsoleOptions): Promise<RunningConsole> {
  const { config, root, pages, onProgress } = options;
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  let server: Server | undefined;
  const undo: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    stopper.abort();
    if (server) await drain(server);
    for (const step of undo.splice(0).reverse()) await step();
  };

  try {
    if (!config.databaseUrl) undo.push(lockDataFolder(config.dataDir));
    let handler: Handler | undefined = undefined;
    const listening = await listen(config, (request, response) => {
      if (handler && !stopper.signal.aborted) {
        return void handler(request, response).catch((error: unknown) => sendFailure(response, error));
      }
      response.setHeader("connection", "close");
      sendError(response, "unavailable", `The console is ${handler ? "stopping" : "starting"}.`);
    });
    server = listening.server;

    onProgress?.("Opening the database");
    const db = await openDatabase(config);
    undo.push(() => db.close());
    const secret = config.secret ?? secretOfFolder(config.dataDir);
    // Before anything is changed, since those tables may be another installation's.
    if (db.schema.inherited) await requireOwnSecret(config, db, secret);
    await migrate(db, migrationsFolder(root));
    await requireOwnSecret(config, db, secret);
    const signals = new Signals();
    if (config.databaseUrl) {
      const relay = new Relay(config.databaseUrl, db.schema, signals);
      undo.push(() => relay.close());
      await relay.connect();
    }

    const platform: Platform = {
      config,
      db,
      signals,
      metrics: config.metricsToken ? (await import("@/lib/metrics/metrics.ts")).createMetrics(db) : undefined,
      secret,
      // Derived, so that the link stays the same across restarts and instances.
      setupToken: config.setupToken ?? sign(secret, "set-up token").slice(0, 32),
      localUrl: listening.url,
      root,
      stopping: stopper.signal,
      state: new Map(),
    };
    const jobs = runJobs(platform);
    undo.push(() => jobs);
    handler = dispatch(platform, await pages?.(platform, server));
    return { platform, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function openDatabase({ databaseUrl, dataDir }: Config): Promise<Database> {
  // The embedded database's code is loaded only by those who use it.
  return databaseUrl ? openServer(databaseUrl) : (await import("@/lib/db/embedded.ts")).openEmbedded(dataDir);
}

/** Under another, it would sign no ledger, open no credential, and take every repeated call for a different one. */
async function requireOwnSecret(config: Config, db: Database, secret: string): Promise<void> {
  if (config.secretLost || (await opensSigningKey(db.sql, secret))) return;
  const orSecond = db.schema.inherited
    ? "\nAn earlier version of Pawly made its tables in the schema public. To add a second installation to this " +
      "database, upgrade and start that one first."
    : "";
  throw new StartupError(
    `The secret in ${secretPlace(config)} is not this console's: it doesn't open the ledger's signing key. ` +
      "Put the original back. If it is lost for good, set PAWLY_SECRET_LOST=true; nothing will be signed again." +
      orSecond,
  );
}

/** The API is served here rather than by Next, whose route handlers cost more than a whole governed call. */
function dispatch(platform: Platform, pages: Handler | undefined): Handler {
  const api = apiHandler(platform, ENDPOINTS);
  return async (request, response) => {
    const { url = "/" } = request;
    const trace = traceRequest(platform, response);
    if (url === METRICS_PATH) return serveMetrics(platform, request, response);
    if (url === SDK_PATH) {
      const tarball = await readFile(join(platform.root, "dist", SDK_TARBALL));
      return void response
        .writeHead(200, { "content-type": "application/gzip", "cache-control": "no-cache" })
        .end(tarball);
    }
    if (!pages || /^\/(v1|healthz)\b/.test(url)) return api(request, response, trace);
    trace.route = "page";
    return pages(request, response);
  };
}

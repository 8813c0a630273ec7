import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import pg from "pg";
import { scratchFolder } from "./measure.mjs";

export async function onServer(statement) {
  const client = new pg.Client(process.env.BENCH_DATABASE_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

async function launch(env) {
  const server = spawn(process.execPath, ["dist/server.js"], { env, stdio: ["ignore", "pipe", "inherit"] });
  const kill = () => server.kill();
  process.once("exit", kill);
  let link;
  for await (const line of createInterface(server.stdout)) if ((link = /http\S+/.exec(line)?.[0])) break;
  const stop = async () => {
    process.off("exit", kill);
    kill();
    await once(server, "exit");
  };
  return { link, stop };
}

/** The built console, set up, on a database of its own: embedded, or new on BENCH_DATABASE_URL's server. */
async function startConsole({ postgres, settings }) {
  const name = `pawly_bench_${randomUUID().replaceAll("-", "")}`;
  if (postgres) await onServer(`CREATE DATABASE ${name}`);
  const env = {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    PORT: "0",
    PAWLY_ALLOWED_HOSTS: "127.0.0.1",
    PAWLY_DATA_DIR: scratchFolder(),
    PAWLY_SECRET: randomUUID(),
    DATABASE_URL: postgres
      ? Object.assign(new URL(process.env.BENCH_DATABASE_URL), { pathname: name }).href
      : "",
    ...settings,
  };
  let server = await launch(env);
  const { origin, port, searchParams } = new URL(server.link);

  let token;
  const request = async (method, path, body) => {
    const response = await fetch(origin + path, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response;
  };
  const api = async (method, path, body) => (await request(method, path, body)).json();
  const owner = { email: "bench@example.com", password: randomUUID() };
  const made = await api("POST", "/v1/setup", {
    setup_token: searchParams.get("token"),
    ...owner,
    project: "Bench",
  });
  token = made.user_token;
  /** Runs a script on the console's database, and gives its output. The console then comes back on its port. */
  const whileStopped = async (script, ...args) => {
    await server.stop();
    const parameters = ["--import", "tsx", script, ...args.map(String)];
    const output = execFileSync(process.execPath, parameters, { env, encoding: "utf8" });
    server = await launch({ ...env, PORT: port });
    return output;
  };
  return {
    api,
    request,
    owner,
    projectId: made.project_id,
    project: `/v1/projects/${made.project_id}`,
    cloud: { apiUrl: origin, apiKey: made.api_key, spoolDir: scratchFolder() },
    /** Resolves once every receipt is sealed and can be searched for, so that no work of the console's is left over. */
    settle: async () => {
      await request("GET", `/v1/projects/${made.project_id}/ledger/checkpoint`);
      while (
        (await api("GET", `/v1/projects/${made.project_id}/receipts?limit=1&q=a&partial=true`)).indexed !==
        undefined
      );
    },
    env,
    whileStopped,
    fillHistory: (...args) => whileStopped("bench/history.ts", ...args),
    stop: async () => {
      await server.stop();
      if (postgres) await onServer(`DROP DATABASE ${name}`);
    },
  };
}

/** The rows that `measure` gives for a fresh console on each database. */
export async function onEachDatabase(measure, settings = {}) {
  const rows = [];
  for (const postgres of process.env.BENCH_DATABASE_URL ? [false, true] : [false]) {
    const running = await startConsole({ postgres, settings });
    const measured = await measure(running).finally(running.stop);
    rows.push(...measured.map((row) => ({ database: postgres ? "PostgreSQL" : "embedded", ...row })));
  }
  return rows;
}

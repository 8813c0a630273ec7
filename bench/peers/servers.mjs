// The servers that a governed call is timed beside. Each gives `{ call, stop }`.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { GRPC } from "@cerbos/grpc";
import { scratchFolder } from "../measure.mjs";

const require = createRequire(import.meta.url);

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts the program, and resolves to how to stop it once `call` gets through. */
async function serve(program, parameters, env, call) {
  const server = spawn(program, parameters, { env: { ...process.env, ...env }, stdio: "ignore" });
  const kill = () => server.kill();
  process.once("exit", kill);
  for (const deadline = Date.now() + 30_000; ; await sleep(100)) {
    const failure = await call().then(
      () => undefined,
      (error) => error,
    );
    if (!failure) break;
    if (Date.now() > deadline) throw failure;
  }
  return async () => {
    process.off("exit", kill);
    kill();
    await once(server, "exit");
  };
}

/** Cerbos with its decision log on, and a rule "allowed when amount < 100" for each tool. */
export async function startCerbos(tools) {
  const folder = scratchFolder();
  const rules = tools.map((tool) => ({
    actions: [tool],
    effect: "EFFECT_ALLOW",
    roles: ["agent"],
    condition: { match: { expr: "R.attr.amount < 100" } },
  }));
  mkdirSync(join(folder, "policies"));
  const resourcePolicy = { version: "default", resource: "call", rules };
  writeFileSync(
    join(folder, "policies/call.json"),
    JSON.stringify({ apiVersion: "api.cerbos.dev/v1", resourcePolicy }),
  );
  const [address, log] = [`127.0.0.1:${await freePort()}`, join(folder, "decisions.log")];
  const settings = {
    server: { grpcListenAddr: address, httpListenAddr: `127.0.0.1:${await freePort()}` },
    storage: { driver: "disk", disk: { directory: join(folder, "policies") } },
    audit: {
      enabled: true,
      accessLogsEnabled: false,
      decisionLogsEnabled: true,
      backend: "file",
      file: { path: log },
    },
    telemetry: { disabled: true },
  };
  writeFileSync(join(folder, "cerbos.json"), JSON.stringify(settings));

  const client = new GRPC(address, { tls: false });
  const call = async (action, attr) => {
    const asked = {
      principal: { id: "bench", roles: ["agent"] },
      resource: { kind: "call", id: "1", attr },
      action,
    };
    if (!(await client.isAllowed(asked))) throw new Error("Cerbos refused a measured call.");
  };
  const build = `cerbos-${process.platform}-${process.arch}`;
  const stop = await serve(
    require.resolve(`@cerbos/${build}`),
    ["server", "--config", join(folder, "cerbos.json"), "--log-level", "error"],
    { CERBOS_NO_TELEMETRY: "1" },
    () => call(tools[0], { amount: 1 }),
  );
  return {
    call,
    stop: async () => {
      client.close();
      await stop();
      if (statSync(log).size === 0) throw new Error("Cerbos kept no decision log.");
    },
  };
}

/** A Next route handler that does nothing, called over a kept-alive connection. */
export async function startEmptyRoute() {
  const [next, app] = [require.resolve("next/dist/bin/next"), join(import.meta.dirname, "empty-route")];
  const env = { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
  execFileSync(process.execPath, [next, "build", app], { env: { ...process.env, ...env }, stdio: "pipe" });
  const target = { host: "127.0.0.1", port: await freePort(), agent: new Agent({ keepAlive: true }) };
  const call = async () => {
    const [response] = await once(
      request({ ...target, method: "POST", path: "/empty" }).end("{}"),
      "response",
    );
    if ((await text(response)) !== "{}") throw new Error("The empty route gave another answer.");
  };
  const parameters = [next, "start", app, "-H", target.host, "-p", String(target.port)];
  return { call, stop: await serve(process.execPath, parameters, env, call) };
}

import { join } from "node:path";
import { freePorts } from "../../tests/support/free-ports.ts";
import { roundRobin } from "../../tests/support/round-robin.ts";
import { freshDatabase, onPostgres, SECRET } from "../../tests/support/storage.ts";
import { scratchFolder, startProcess } from "./processes.ts";

export const OWNER = { email: "owner@example.com", password: "a long test password" };

/**
 * The built console, on a free port and a new database. With TEST_DATABASE_URL there are two, started together
 * and taking turns at the requests, unless `settings` names the port.
 */
export async function startConsole(settings: Record<string, string> = {}) {
  const folder = scratchFolder();
  const dataDir = join(folder.path, "data");
  const spoolDir = join(folder.path, "spool");
  const balancer = onPostgres && !settings.PORT ? await roundRobin() : undefined;
  const shared = balancer && {
    DATABASE_URL: await freshDatabase(),
    PAWLY_SECRET: SECRET,
    PAWLY_URL: balancer.url,
  };
  const launch = (port: string) =>
    startProcess(process.execPath, ["dist/server.js"], {
      cwd: join(import.meta.dirname, "../.."),
      env: {
        NODE_ENV: "production",
        PORT: port,
        PAWLY_DATA_DIR: dataDir,
        PAWLY_SPOOL_DIR: spoolDir,
        PAWLY_HOST: "",
        PAWLY_URL: "",
        DATABASE_URL: "",
        PAWLY_SMTP_URL: "",
        PAWLY_ALLOWED_HOSTS: "127.0.0.1",
        PAWLY_OIDC_ISSUER: "",
        PAWLY_OIDC_CLIENT_ID: "",
        PAWLY_OIDC_CLIENT_SECRET: "",
        ...shared,
        ...settings,
      },
    });
  // Behind a balancer, a console doesn't print its own port.
  const ports = balancer ? await freePorts(2) : [0];
  balancer?.targets.push(...ports.map((port) => `http://127.0.0.1:${port}`));
  let running = ports.map((port) => launch(String(port)));
  const printed = async (pattern: RegExp) =>
    (await Promise.all(running.map((each) => each.printed(pattern))))[0];
  const kill = async (signal?: NodeJS.Signals) =>
    (await Promise.all(running.map((each) => each.kill(signal))))[0];
  const dispose = async () => {
    await kill();
    balancer?.close();
    folder.remove();
  };
  const setUpLink = new URL(
    await printed(/https?:\S+setup\?token=\S+(?=\n)/).catch(async (error) => {
      await dispose();
      throw error;
    }),
  );
  return {
    url: setUpLink.origin,
    setUpLink,
    dataDir,
    spoolDir,
    output: () => running.map((each) => each.output()).join(""),
    kill,
    startAgain: async () => {
      running = ports.map((port) => launch(String(port || setUpLink.port)));
      await printed(/Pawly is ready/);
    },
    dispose,
  };
}
export type Console = Awaited<ReturnType<typeof startConsole>>;

/** Sets the console up through its API, and calls that API as the owner. */
export async function ownConsole(running: Console) {
  const call = async (token: string, method: string, path: string, body?: object) => {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(running.url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.json();
  };
  const setup_token = running.setUpLink.searchParams.get("token");
  const { user_token } = await call("", "POST", "/v1/setup", { setup_token, ...OWNER, project: "First" });
  return {
    ...running,
    api: (method: string, path: string, body?: object) => call(user_token, method, path, body),
  };
}
export type OwnedConsole = Awaited<ReturnType<typeof ownConsole>>;

import { join } from "node:path";
import { scratchFolder, startProcess } from "./processes.ts";

export const OWNER = { email: "owner@example.com", password: "a long test password" };

/** The built console, on a free port and a new data folder. */
export async function startConsole(settings: Record<string, string> = {}) {
  const folder = scratchFolder();
  const dataDir = join(folder.path, "data");
  const spoolDir = join(folder.path, "spool");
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
        ...settings,
      },
    });
  let running = launch("0");
  const setUpLink = new URL(await running.printed(/https?:\S+setup\?token=\S+(?=\n)/));
  return {
    url: setUpLink.origin,
    setUpLink,
    dataDir,
    spoolDir,
    output: () => running.output(),
    kill: (signal?: NodeJS.Signals) => running.kill(signal),
    startAgain: async () => {
      running = launch(setUpLink.port);
      await running.printed(/Pawly is ready/);
    },
    dispose: async () => {
      await running.kill();
      folder.remove();
    },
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

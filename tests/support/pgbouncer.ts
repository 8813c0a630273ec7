import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { freePorts } from "./free-ports.ts";
import { scratchFolder } from "./storage.ts";

/** The database's address through a real PgBouncer with these settings, which ends with the test. */
export async function throughPgBouncer(databaseUrl: string, settings: string) {
  const url = new URL(databaseUrl);
  const [port] = await freePorts(1);
  const file = join(scratchFolder(), "pgbouncer.ini");
  const password = url.password && `password=${url.password}`;
  writeFileSync(
    file,
    `[databases]\n* = host=${url.hostname} port=${url.port || 5432} user=${url.username} ${password}
[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any\n${settings}\n`,
  );
  // It refuses to run as root. Debian keeps it in /usr/sbin.
  const child = spawn("pgbouncer", [...(process.getuid?.() === 0 ? ["--user=postgres"] : []), file], {
    env: { PATH: [process.env.PATH, "/usr/sbin"].join(delimiter) },
  });
  await once(child, "spawn");
  onTestFinished(() => void child.kill("SIGKILL"));
  let log = "";
  child.stderr.on("data", (data) => (log += data));
  await expect.poll(() => log).toContain("process up");
  url.host = `127.0.0.1:${port}`;
  return url.href;
}

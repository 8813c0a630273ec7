import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { limitArrival } from "@/lib/http/arrival.ts";
import { StartupError, type Config } from "@/lib/platform/config.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";

/** Longer than a proxy's or a client's own, so that they close an idle connection first. */
const KEEP_ALIVE_MS = 75_000;
const HEADERS_MS = 60_000;
const DRAIN_MS = 5_000;

export async function listen(
  { port, host }: Config,
  listener: RequestListener,
): Promise<{ server: Server; url: string }> {
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS, headersTimeout: HEADERS_MS, requestTimeout: 0 },
    listener,
  );
  server.on("request", limitArrival);
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new StartupError(
      (error as NodeJS.ErrnoException).code === "EADDRINUSE"
        ? `Port ${port} is already in use on ${host}. Stop what is using it, or set PORT to another port.`
        : `The console can't listen on ${host}:${port} (${messageOf(error)}). Check PAWLY_HOST and PORT.`,
    );
  }
  return { server, url: localUrlOf(host, (server.address() as AddressInfo).port) };
}

export function localUrlOf(host: string, port: number): string {
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`;
}

/** Lets the requests under way finish, for a while. */
export async function drain(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  // `close` ends only the connections that are idle at that moment.
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  const giveUp = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await closed;
  clearInterval(sweep);
  clearTimeout(giveUp);
}

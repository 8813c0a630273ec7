import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

/** What a proxy or a firewall answers in the console's place. */
const PAGES = {
  html: [200, "<html>Welcome</html>"],
  forbidden: [403, "<html>Forbidden</html>"],
  not_acceptable: [406, "<html>Not Acceptable</html>"],
  too_large: [413, "<html>Too large</html>"],
  error: [500, "Internal Server Error"],
  bad_gateway: [502, "<html>Bad Gateway</html>"],
} as const;

export type Fault =
  keyof typeof PAGES | "hang" | "reset" | "lose_reply" | "refuse_reply" | "busy" | undefined;

/** Stands between an SDK and the test's console: it keeps what was sent, and fails on demand. */
export async function faultyProxy(target: string) {
  const proxy = {
    url: "",
    delayMs: 0,
    bodies: [] as string[],
    fault: (_body: string, _path: string): Fault => undefined,
    /** The request goes on once this has settled. */
    hold: (_body: string): unknown => undefined,
    cut: () => server.closeAllConnections(),
  };
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => Buffer.alloc(0));
    proxy.bodies.push(body.toString());
    const fault = proxy.fault(body.toString(), request.url!);
    if (fault === "hang") return;
    if (fault === "reset") return void response.destroy();
    if (fault in PAGES) return void response.writeHead(PAGES[fault][0]).end(PAGES[fault][1]);
    await sleep(proxy.delayMs);
    await proxy.hold(body.toString());
    if (fault === "busy") return void response.writeHead(429).end("Slow down");
    const upstream = forward(
      target + request.url,
      { method: request.method, headers: request.headers },
      (answer) => {
        if (fault === "lose_reply") answer.resume().on("end", () => response.destroy());
        else if (fault === "refuse_reply")
          answer.resume().on("end", () => response.writeHead(403).end("Forbidden"));
        else answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
      },
    );
    upstream.on("error", () => response.destroy()).end(body);
    response.on("close", () => upstream.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  proxy.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return proxy;
}

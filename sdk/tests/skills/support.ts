import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { AuditService, parsePawprint, Pawly, type ActionEvent, type PawlyOptions } from "../../src/index.ts";

/** A temporary folder that holds these files. */
export function folderWith(files: Record<string, string | Buffer> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pawly-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A Pawly whose events are kept in a list. By default everything is allowed. */
export function agentWith(options: PawlyOptions, source = "id: tester\ndefault: auto") {
  const events: ActionEvent[] = [];
  const audit = AuditService.custom((event) => void events.push(event));
  const pawly = new Pawly(parsePawprint(source), { audit, ...options });
  onTestFinished(() => pawly.close());
  return { pawly, events };
}

export type Respond = (response: ServerResponse, request: IncomingMessage) => unknown;

/** A loopback server that keeps the requests it gets. */
export async function serve(respond: Respond) {
  const requests: { path?: string; headers: IncomingMessage["headers"]; body: unknown }[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ path: request.url, headers: request.headers, body: body && JSON.parse(body) });
    respond(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(async () => void (await stop()));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, stop };
}

export function replying(status: number, body: unknown = ""): Respond {
  return (response) => response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
}

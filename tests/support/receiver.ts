import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Received {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** A real HTTP server on loopback that keeps what it gets. Replace `answer` to make it fail or hang. */
export async function startReceiver() {
  const server = createServer(async (request, response) => {
    const received = {
      method: request.method!,
      url: request.url!,
      headers: request.headers as Received["headers"],
      body: await text(request).catch(() => ""),
    };
    receiver.requests.push(received);
    await receiver.answer(response, received);
  });
  server.on("connection", () => receiver.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const receiver = {
    port,
    url: `http://127.0.0.1:${port}/hooks/a-secret-path`,
    connections: 0,
    requests: [] as Received[],
    payloads: () => receiver.requests.map(({ body }) => JSON.parse(body)),
    answer: (response: ServerResponse, _received: Received): unknown => response.end("ok"),
    answerWith: (status: number, body = "", headers = {}) => {
      receiver.answer = (response) => response.writeHead(status, headers).end(body);
    },
    stop: () => {
      server.close();
      server.closeAllConnections();
    },
  };
  return receiver;
}

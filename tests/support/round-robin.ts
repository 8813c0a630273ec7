import { once } from "node:events";
import { Agent, createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";

/** A load balancer with no stickiness: each request goes to the next of `targets`, which may be filled in later. */
export async function roundRobin() {
  const targets: string[] = [];
  const agent = new Agent({ keepAlive: true });
  let turn = 0;
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const { method, headers, url } = request;
    const upstream = forward(
      targets[turn++ % targets.length] + url!,
      { method, headers, agent },
      (answer) => {
        response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
        pipeline(answer, response, () => {});
      },
    );
    request.pipe(upstream).on("error", () => response.destroy());
    response.on("close", () => {
      if (!response.writableFinished || !upstream.writableEnded) upstream.destroy();
      // After an early answer, the rest of the body would block the client's next request.
      request.unpipe().resume();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    targets,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => {
      server.close();
      server.closeAllConnections();
      agent.destroy();
    },
  };
}

import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** ReadyForQuery outside a transaction: whatever came before it is committed. */
const COMMITTED = Buffer.from("Z\0\0\0\x05I");
const AN_EVENT = '"source":"console"';

/** Stands between a console and the test's PostgreSQL, and fails on demand. */
export async function databaseProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port || 5432), noDelay: true };
  const sockets = new Set<Socket>();
  const dead = new WeakSet<Socket>();
  const proxy = {
    url: "",
    /** Asked once a write of events has committed, and awaited. True cuts the connection instead of answering. */
    losesAnswer: (): boolean | Promise<boolean> => false,
    /** Whether that cut is a TCP reset, rather than an orderly end. */
    resets: false,
    /** How often a console has written to a dead connection. */
    unheard: 0,
    /** The connections that are open now carry nothing more, not even their end, as after a failover. */
    deaden: () => sockets.forEach((socket) => dead.add(socket)),
  };
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const upstream = connect(target);
    let wrote = false;
    client.on("data", (data) => {
      if (dead.has(client)) return void proxy.unheard++;
      wrote ||= data.includes(AN_EVENT);
      upstream.write(data);
    });
    upstream.on("data", async (data) => {
      if (wrote && data.subarray(-COMMITTED.length).equals(COMMITTED)) {
        wrote = false;
        if (await proxy.losesAnswer()) return proxy.resets ? client.resetAndDestroy() : client.destroy();
      }
      if (!dead.has(client)) client.write(data);
    });
    for (const socket of [client, upstream]) {
      sockets.add(socket);
      socket.on("error", () => {});
      socket.on("close", () => sockets.delete(socket));
      for (const event of ["end", "close"])
        socket.on(event, () => dead.has(client) || [client, upstream].forEach((each) => each.destroySoon()));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  proxy.url = url.href;
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return proxy;
}

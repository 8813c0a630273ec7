import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { inRange } from "@/lib/outbound/allowed-hosts.ts";
import type { Config } from "@/lib/platform/config.ts";

/** The address that a request came from. Only a listed proxy is believed about the hop before it. */
export function peerOf({ trustedProxies }: Config, { socket, headers }: IncomingMessage): string {
  const isProxy = (address: string): boolean =>
    ipaddr.isValid(address) && trustedProxies.some(({ range }) => inRange(ipaddr.process(address), range));
  let peer = socket.remoteAddress ?? "";
  for (const hop of String(headers["x-forwarded-for"] ?? "")
    .split(",")
    .reverse()) {
    if (!isProxy(peer) || !isIP(hop.trim())) break;
    peer = hop.trim();
  }
  return peer;
}

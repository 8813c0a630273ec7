import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { isPublicAddress } from "@/lib/outbound/guard.ts";
import { inRange } from "@/lib/platform/allowed-hosts.ts";
import type { Config } from "@/lib/platform/config.ts";

/** The address that a request came from. Only a proxy is believed about the hop before it. */
export function peerOf(config: Config, { socket, headers }: IncomingMessage): string {
  const hops = String(headers["x-forwarded-for"] ?? "").split(",");
  let peer = socket.remoteAddress ?? "";
  for (const [passed, hop] of hops.reverse().entries()) {
    if (!isProxy(config, peer, passed) || !isIP(hop.trim())) break;
    peer = hop.trim();
  }
  return peer;
}

/** The console has no TLS of its own. So under https, with no proxy listed, it takes a private neighbour for one. */
function isProxy({ trustedProxies, publicUrl = "" }: Config, address: string, passed: number): boolean {
  if (!ipaddr.isValid(address)) return false;
  if (trustedProxies.length > 0)
    return trustedProxies.some(({ range }) => inRange(ipaddr.process(address), range));
  return passed === 0 && publicUrl.startsWith("https:") && !isPublicAddress(address);
}

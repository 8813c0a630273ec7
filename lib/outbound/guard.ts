import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { entriesFor, hostOf, inRange, type AllowedHost } from "@/lib/platform/allowed-hosts.ts";

/** The only part of IPv6 that is given out for the internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Azure serves a machine's own configuration here, from a public range. */
const AZURE_PLATFORM = "168.63.129.16";

const LIST_IT = "unless the console's operator lists its host in PAWLY_ALLOWED_HOSTS.";
const NOT_PUBLIC = `The address is private, loopback or otherwise not public, so it is refused ${LIST_IT}`;
const NOT_ENCRYPTED = `The address must start with https://, ${LIST_IT}`;

/** A mapped address counts as the IPv4 address in it. Tunnelled ones (6to4, Teredo, NAT64) are not public. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address.range() !== "unicast") return false;
  return address.kind() === "ipv4" ? address.toString() !== AZURE_PLATFORM : inRange(address, GLOBAL_IPV6);
}

/** Why a request to `url` must not connect to `address`, if it must not. The words never quote either. */
export function objectionToAddress(
  allowed: readonly AllowedHost[],
  url: URL,
  address: string,
): string | undefined {
  const listed = entriesFor(allowed, url).some(
    ({ name, range }) =>
      name === hostOf(url) || (ipaddr.isValid(address) && inRange(ipaddr.process(address), range)),
  );
  if (listed) return undefined;
  if (!isPublicAddress(address)) return NOT_PUBLIC;
  return url.protocol === "https:" ? undefined : NOT_ENCRYPTED;
}

/** What can be said with no lookup, as when an address is saved. A name is judged at each connection. */
export function objectionToUrl(allowed: readonly AllowedHost[], text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return "The address must be a URL that starts with https://.";
  const host = hostOf(url);
  if (isIP(host)) return objectionToAddress(allowed, url, host);
  const mayBeListed = entriesFor(allowed, url).some(
    ({ name, range }) => range !== undefined || name === host,
  );
  return url.protocol === "https:" || mayBeListed ? undefined : NOT_ENCRYPTED;
}

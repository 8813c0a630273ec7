import ipaddr from "ipaddr.js";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** One entry of PAWLY_ALLOWED_HOSTS: a name or a range of addresses, on any port unless it gives one. */
export interface AllowedHost {
  name?: string;
  range?: [Address, number];
  port?: number;
}

const HOST_AND_PORT = /^(\[[\da-f:.]+\]|[\w.-]+)(?::(\d{1,5}))?$/i;

/** Undefined if it is not a name, an address or a CIDR range. */
export function parseAllowedHost(entry: string): AllowedHost | undefined {
  if (entry.includes("/")) {
    // The parser reads `10/8` as 0.0.0.10/8, which is not what anyone means by it.
    const valid = ipaddr.IPv4.isValidCIDRFourPartDecimal(entry) || ipaddr.IPv6.isValidCIDR(entry);
    return valid ? { range: ipaddr.parseCIDR(entry) } : undefined;
  }
  const [, written, digits] = HOST_AND_PORT.exec(ipaddr.IPv6.isValid(entry) ? `[${entry}]` : entry) ?? [];
  if (!written || !URL.canParse(`http://${written}:${digits ?? ""}`)) return undefined;
  const host = hostOf(new URL(`http://${written}`));
  const port = digits === undefined ? undefined : Number(digits);
  if (!ipaddr.isValid(host)) return { name: host, port };
  const address = ipaddr.process(host);
  return { range: [address, address.kind() === "ipv4" ? 32 : 128], port };
}

/** `URL` has already turned every spelling of an address (`0x7f.1`, `2130706433`) into the plain one. */
export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$|\.$/g, "");
}

export function entriesFor(allowed: readonly AllowedHost[], url: URL): AllowedHost[] {
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  return allowed.filter((entry) => entry.port === undefined || entry.port === port);
}

export function inRange(address: Address, range: AllowedHost["range"]): boolean {
  return range?.[0].kind() === address.kind() && address.match(range);
}

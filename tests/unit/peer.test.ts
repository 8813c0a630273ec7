import { expect, test } from "vitest";
import { peerOf } from "@/lib/http/peer.ts";
import { readConfig } from "@/lib/platform/config.ts";

test.each([
  ["", "10.0.0.1", "192.0.2.1", "10.0.0.1"],
  ["10.0.0.0/8", "192.0.2.9", "192.0.2.1", "192.0.2.9"],
  ["10.0.0.1", "::ffff:10.0.0.1", "192.0.2.1", "192.0.2.1"],
  ["10.0.0.0/8", "10.0.0.1", "198.51.100.1, 192.0.2.1, 10.0.0.2", "192.0.2.1"],
  ["10.0.0.0/8", "10.0.0.1", "192.0.2.1, unknown", "10.0.0.1"],
  ["10.0.0.0/8", "10.0.0.1", undefined, "10.0.0.1"],
])(
  "with %j trusted, a request from %s forwarded for %j is from %s",
  (list, remoteAddress, forwarded, peer) => {
    const request = { socket: { remoteAddress }, headers: { "x-forwarded-for": forwarded } };
    expect(peerOf(readConfig({ PAWLY_TRUSTED_PROXIES: list }), request)).toBe(peer);
  },
);

test.each([
  ["https://pawly.example", "127.0.0.1", "198.51.100.1, 192.0.2.1", "192.0.2.1"],
  ["https://pawly.example", "::ffff:172.17.0.1", "192.0.2.1, 10.0.0.7", "10.0.0.7"],
  ["https://pawly.example", "93.184.215.14", "192.0.2.1", "93.184.215.14"],
  ["http://pawly.example", "127.0.0.1", "192.0.2.1", "127.0.0.1"],
])(
  "at %s with no proxy listed, a request from %s forwarded for %j is from %s",
  (PAWLY_URL, remoteAddress, forwarded, peer) => {
    const request = { socket: { remoteAddress }, headers: { "x-forwarded-for": forwarded } };
    expect(peerOf(readConfig({ PAWLY_URL }), request)).toBe(peer);
  },
);

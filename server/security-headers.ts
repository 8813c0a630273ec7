import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Config } from "@/lib/platform/config.ts";

const POLICY = "content-security-policy";

const FIXED = {
  // Inside another site's frame, a reviewer could be tricked into pressing Approve.
  "x-frame-options": "DENY",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "permissions-policy": "camera=(), geolocation=(), microphone=()",
};

/** Only our own scripts run, and a page can load from or send to nowhere else. */
function pagePolicy(dev: boolean): string {
  const nonce = randomBytes(16).toString("base64");
  return [
    "default-src 'self'",
    // React's development build evaluates text for its stack traces.
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ""}`,
    // Radix, CodeMirror and Recharts place their elements with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** A worker takes its policy from its own script. The editor's compiles input schemas into functions. */
const SCRIPT_POLICY = "default-src 'none'; script-src 'self' 'unsafe-eval'; frame-ancestors 'none'";

export function setSecurityHeaders(
  config: Config,
  request: IncomingMessage,
  response: ServerResponse,
  dev: boolean,
): void {
  for (const [name, value] of Object.entries(FIXED)) response.setHeader(name, value);
  if (config.publicUrl?.startsWith("https:"))
    response.setHeader("strict-transport-security", "max-age=31536000");
  const isScript = /^\/_next\/static\/[\w/~.%[\]@-]+\.js(\?|$)/.test(request.url ?? "");
  // Next takes the nonce for its own scripts from the request.
  response.setHeader(POLICY, (request.headers[POLICY] = isScript ? SCRIPT_POLICY : pagePolicy(dev)));
}

import type pg from "pg";
import { messageOf } from "@/sdk/src/core/refusal.ts";

/** Not by `new URL`, which refuses addresses that pg takes, such as a socket's with a user and no host. */
function parametersOf(url: string): Record<string, string | undefined> {
  return Object.fromEntries(new URLSearchParams(/\?([^#]*)/.exec(url)?.[1]));
}

/** The URL's `?schema=`, or "" if it has none. */
export function namedSchema(url: string): string {
  const { schema = "" } = parametersOf(url);
  if (Buffer.byteLength(schema) > 63 || /^pg_|^\$user$|["\0]/.test(schema))
    throw new Error("its ?schema= must have at most 63 bytes, no double quote, and no pg_ at its start.");
  return schema;
}

export function clientConfig(url: string): pg.ClientConfig {
  return {
    // pg takes the last of a repeated parameter.
    connectionString: url.replace(/#.*|$/, tlsOverrides(url)),
    application_name: "pawly",
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
  };
}

function tlsOverrides(url: string): string {
  const { sslrootcert, sslmode = "", uselibpqcompat } = parametersOf(url);
  // pg would look for a file of that name.
  if (sslrootcert === "system") return "&sslrootcert=&sslmode=verify-full";
  // pg verifies fully in these modes, but prints a warning that its next major version won't.
  const verifiesFully = uselibpqcompat !== "true" && ["prefer", "require", "verify-ca"].includes(sslmode);
  return verifiesFully ? "&sslmode=verify-full" : "";
}

/** Each is matched against an error's code and message. */
const REMEDIES: [RegExp, string][] = [
  [
    /SELF_SIGNED_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE|UNABLE_TO_GET_ISSUER_CERT/,
    "Its certificate is not from an authority that is trusted here. Save that authority's certificate, or the " +
      "server's if it is self-signed, and put sslmode=verify-full&sslrootcert=/path/to/ca.pem in DATABASE_URL.",
  ],
  [
    /ERR_TLS_CERT_ALTNAME_INVALID/,
    "Use a host name that its certificate has. If the authority is private, and you want to check only that, " +
      "put uselibpqcompat=true&sslmode=verify-ca&sslrootcert=/path/to/ca.pem in DATABASE_URL.",
  ],
  [
    /^(ENOENT|EACCES|EISDIR) .*, (open|read)/,
    "In DATABASE_URL, sslrootcert, sslcert and sslkey must each be the path of a PEM file that the console can read.",
  ],
  [
    /no encryption$|SSL required/,
    "If the server takes only TLS connections, put sslmode=verify-full in DATABASE_URL.",
  ],
];

/** Why a connection failed and, where the URL can mend that, what to write in it. */
export function explainFailure(error: unknown): string {
  const message = messageOf(error);
  const { code } = Object(error) as NodeJS.ErrnoException;
  const [, remedy] = REMEDIES.find(([pattern]) => pattern.test(`${code} ${message}`)) ?? [];
  return remedy ? `${message}\n${remedy}` : message;
}

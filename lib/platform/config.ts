import { resolve } from "node:path";
import { z } from "zod";
import { parseAllowedHost, type AllowedHost } from "./allowed-hosts.ts";

/** The console or a command can't start, for a reason that its operator can mend. It is shown without a stack trace. */
export class StartupError extends Error {
  override readonly name = "StartupError";
}

/** As when a file may not be read, or a disk is full. */
export function isSystemError(error: unknown): error is Error {
  return error instanceof Error && "syscall" in error;
}

const MIN_SECRET_LENGTH = 16;
const PORT_RULE = "must be a whole number from 0 to 65535";
const RATE_RULE = "must be a number of requests a second, 1 or more";

const secret = z.string().min(MIN_SECRET_LENGTH, `must have at least ${MIN_SECRET_LENGTH} characters`);

const allowedHost = z.string().transform((entry, context) => {
  const host = parseAllowedHost(entry);
  if (!host)
    context.addIssue(`has "${entry}", which is not a name, an address or a range such as 10.0.0.0/8`);
  return host ?? z.NEVER;
});

const hostList = z
  .string()
  .default("")
  .transform((list) => list.split(/[\s,]+/).filter(Boolean))
  .pipe(z.array(allowedHost));

const environment = z.object({
  PORT: z.coerce.number(PORT_RULE).int(PORT_RULE).min(0, PORT_RULE).max(65_535, PORT_RULE).default(3000),
  PAWLY_HOST: z.string().default("127.0.0.1"),
  PAWLY_URL: z
    .url({ protocol: /^https?$/, error: "must start with http:// or https://", abort: true })
    .refine((url) => new URL(url).pathname === "/", "must have no path, as in https://pawly.example")
    .transform((url) => new URL(url).origin)
    .optional(),
  PAWLY_DATA_DIR: z.string().default(".pawly"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgresql://")
    .optional(),
  PAWLY_SECRET: secret.optional(),
  PAWLY_SECRET_LOST: z.stringbool("must be true or false").default(false),
  PAWLY_SETUP_TOKEN: z.string().optional(),
  PAWLY_OIDC_ISSUER: z
    .url({ protocol: /^https?$/, error: "must start with https://", abort: true })
    .regex(
      /^https:|^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/,
      "must start with https://, unless it is on this machine",
    )
    .optional(),
  PAWLY_OIDC_CLIENT_ID: z.string().optional(),
  PAWLY_OIDC_CLIENT_SECRET: z.string().optional(),
  PAWLY_OIDC_LABEL: z.string().default("Sign in with single sign-on"),
  PAWLY_ALLOWED_HOSTS: hostList,
  PAWLY_TRUSTED_PROXIES: hostList.refine(
    (hosts) => hosts.every(({ range, port }) => range && port === undefined),
    "takes addresses and ranges, with no names or ports",
  ),
  PAWLY_SMTP_URL: z.url({ protocol: /^smtps?$/, error: "must start with smtp:// or smtps://" }).optional(),
  PAWLY_MAIL_FROM: z.string().optional(),
  PAWLY_RATE_LIMIT: z.coerce.number(RATE_RULE).min(1, RATE_RULE).default(2_500),
  PAWLY_LOG_REQUESTS: z.stringbool("must be true or false").default(false),
  PAWLY_METRICS_TOKEN: secret.optional(),
});

export interface OidcConfig {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** The words on its button. */
  label: string;
}

export interface Config {
  port: number;
  host: string;
  /** Where people reach the console, if that isn't where it listens. */
  publicUrl?: string;
  dataDir: string;
  databaseUrl?: string;
  secret?: string;
  /** Start although the secret is not the one that the data was stored under. */
  secretLost: boolean;
  setupToken?: string;
  oidc?: OidcConfig;
  /** Where outgoing requests may go besides public https addresses. */
  allowedHosts: AllowedHost[];
  /** Whose `X-Forwarded-For` is believed. */
  trustedProxies: AllowedHost[];
  mail?: { url: string; from: string };
  /** Requests a second, for each key and each person on this instance. */
  rateLimit: number;
  logRequests: boolean;
  metricsToken?: string;
}

export function readConfig(env: Record<string, string | undefined>): Config {
  // A variable that is set but empty, as compose files leave them, counts as unset.
  const given = Object.keys(environment.shape).map((name) => [name, env[name]?.trim() || undefined]);
  const { data, error } = environment.safeParse(Object.fromEntries(given));
  if (error)
    throw new StartupError(
      error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join("\n"),
    );
  if (data.DATABASE_URL && !data.PAWLY_SECRET) {
    throw new StartupError(
      "PAWLY_SECRET is required with DATABASE_URL, and must be the same on every instance. " +
        "Make one with: openssl rand -hex 32",
    );
  }
  if (data.PAWLY_SMTP_URL && !data.PAWLY_MAIL_FROM) {
    throw new StartupError(
      "PAWLY_MAIL_FROM is required with PAWLY_SMTP_URL, as in: Pawly <pawly@example.com>",
    );
  }
  return {
    port: data.PORT,
    host: data.PAWLY_HOST,
    publicUrl: data.PAWLY_URL,
    dataDir: resolve(data.PAWLY_DATA_DIR),
    databaseUrl: data.DATABASE_URL,
    secret: data.PAWLY_SECRET,
    secretLost: data.PAWLY_SECRET_LOST,
    setupToken: data.PAWLY_SETUP_TOKEN,
    oidc: readOidc(data),
    rateLimit: data.PAWLY_RATE_LIMIT,
    logRequests: data.PAWLY_LOG_REQUESTS,
    metricsToken: data.PAWLY_METRICS_TOKEN,
    allowedHosts: data.PAWLY_ALLOWED_HOSTS,
    trustedProxies: data.PAWLY_TRUSTED_PROXIES,
    mail:
      data.PAWLY_SMTP_URL && data.PAWLY_MAIL_FROM
        ? { url: data.PAWLY_SMTP_URL, from: data.PAWLY_MAIL_FROM }
        : undefined,
  };
}

function readOidc(data: z.infer<typeof environment>): OidcConfig | undefined {
  const {
    PAWLY_OIDC_ISSUER: issuer,
    PAWLY_OIDC_CLIENT_ID: clientId,
    PAWLY_OIDC_CLIENT_SECRET: clientSecret,
  } = data;
  if (issuer && clientId && clientSecret)
    return { issuer, clientId, clientSecret, label: data.PAWLY_OIDC_LABEL };
  if (!issuer && !clientId && !clientSecret) return undefined;
  throw new StartupError(
    "Single sign-on needs all three of PAWLY_OIDC_ISSUER, PAWLY_OIDC_CLIENT_ID and PAWLY_OIDC_CLIENT_SECRET.",
  );
}

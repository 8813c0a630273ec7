import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { refuseUnknownOptions } from "../../core/gate/known-options.ts";
import { projectOfKey } from "../../core/protocol/keys.ts";
import { sha256 } from "../crypto.ts";
import { httpAddress } from "../http-address.ts";

export interface CloudOptions {
  /** A project key. Defaults to PAWLY_API_KEY. */
  apiKey?: string;
  /** The console's address. Defaults to PAWLY_API_URL, then to `http://127.0.0.1:3000`. */
  apiUrl?: string;
  /** How long the console has to answer, retries included. Defaults to 5,000. */
  timeoutMs?: number;
  /** Where undelivered records wait. Defaults to PAWLY_SPOOL_DIR, then to `~/.pawly/spool`. */
  spoolDir?: string;
  /** While more than this many megabytes of records wait, new calls are blocked. Defaults to 256. */
  maxSpoolMb?: number;
}

export const CLOUD_OPTIONS = ["apiKey", "apiUrl", "timeoutMs", "spoolDir", "maxSpoolMb"] as const;

export interface CloudSettings {
  /** Empty when there is none. */
  apiKey: string;
  /** Without a closing slash. */
  apiUrl: string;
  timeoutMs: number;
  spoolDir: string;
  maxSpoolMb: number;
}

/** A container may run as a user that has no home. */
function home(): string {
  try {
    return homedir();
  } catch {
    return tmpdir();
  }
}

/** A misspelt `apiKey` would leave the environment's in force. One object may serve both policy and audit. */
export function checkCloudOptions(options: CloudOptions): void {
  refuseUnknownOptions(options, [...CLOUD_OPTIONS, "routing", "whenUnreachable", "leaseMs", "localPath"]);
}

export function apiUrlOf(given?: string): string {
  const apiUrl = (given ?? (process.env.PAWLY_API_URL || "http://127.0.0.1:3000")).trim().replace(/\/+$/, "");
  httpAddress(apiUrl, "apiUrl (or PAWLY_API_URL)");
  return apiUrl;
}

export function settingsOf(options: CloudOptions, agent: string): CloudSettings {
  const { env } = process;
  const apiKey = (options.apiKey ?? env.PAWLY_API_KEY ?? "").trim();
  const apiUrl = apiUrlOf(options.apiUrl);
  const { timeoutMs = 5_000, maxSpoolMb = 256 } = options;
  if (!(timeoutMs > 0)) throw new TypeError("timeoutMs must be a positive number.");
  if (!(maxSpoolMb > 0)) throw new TypeError("maxSpoolMb must be a positive number.");
  // By project rather than by key, so that records still go out after the key was rotated.
  const owner = sha256(JSON.stringify([projectOfKey(apiKey) ?? apiKey, agent])).slice(0, 24);
  const spools = options.spoolDir ?? (env.PAWLY_SPOOL_DIR || join(home(), ".pawly", "spool"));
  return { apiKey, apiUrl, timeoutMs, maxSpoolMb, spoolDir: join(spools, owner) };
}

/** An action's skill, decision and record belong together, so the cloud services share one console. */
export function oneConsole(...services: (CloudOptions | undefined)[]): CloudOptions {
  const shared = <Name extends keyof CloudOptions>(name: Name): CloudOptions[Name] => {
    const [value, other] = new Set(services.map((each) => each?.[name]).filter((each) => each !== undefined));
    if (other !== undefined)
      throw new TypeError(`The cloud services were given different values for ${name}.`);
    return value;
  };
  return Object.fromEntries(CLOUD_OPTIONS.map((name) => [name, shared(name)]));
}

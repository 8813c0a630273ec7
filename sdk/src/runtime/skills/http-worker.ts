import { OutcomeUnknown } from "../../core/gate/outcome-unknown.ts";
import { UNDECIDED_STATUSES } from "../../core/protocol/hosted.ts";
import { MAX_PART_BYTES } from "../../core/protocol/limits.ts";
import { messageOf } from "../../core/refusal.ts";
import { Endpoint, NoReply, type Reply } from "../endpoint.ts";
import { SkillRegistry } from "./skill-registry.ts";
import type { SkillFunction } from "./skill.ts";

export interface HttpWorkerOptions {
  /** Takes `POST { task, action, confidence, metadata }`. */
  url: string | URL;
  /** The capabilities that this worker runs. */
  capabilities: readonly string[];
  /** Sent as a bearer token. It never reaches a record, a result or an error. */
  token?: string;
  /** Must answer a GET with a 2xx before an action starts. It may be relative to `url`. */
  healthUrl?: string | URL;
  /** How long the worker has for its whole reply. Defaults to 30,000. */
  timeoutMs?: number;
  /** Defaults to 1 MB. */
  maxResponseBytes?: number;
}

const HEALTH_TIMEOUT_MS = 5_000;

export function registerWorker(options: HttpWorkerOptions): SkillRegistry {
  const {
    url,
    capabilities,
    token,
    healthUrl,
    timeoutMs = 30_000,
    maxResponseBytes = MAX_PART_BYTES,
  } = options;
  if (!Array.isArray(capabilities) || capabilities.length === 0) {
    throw new TypeError("capabilities must list the names that the worker runs.");
  }
  const worker = new Endpoint({ url, token, timeoutMs, maxResponseBytes });
  const healthAt = healthUrl === undefined ? undefined : new URL(healthUrl, url);
  const health =
    healthAt &&
    new Endpoint({
      url: healthAt,
      token: healthAt.origin === worker.origin ? token : undefined,
      timeoutMs: Math.min(timeoutMs, HEALTH_TIMEOUT_MS),
      maxResponseBytes: MAX_PART_BYTES,
    });
  // Facts are fetched just before a claim, so a worker that is down uses up no approval, key or limit.
  const facts = health && (() => requireHealthy(health));

  const registry = new SkillRegistry();
  for (const name of capabilities) {
    registry.add(name, { run: callerOf(worker, name), facts }, `the worker at ${worker.origin}`);
  }
  return registry;
}

async function requireHealthy(health: Endpoint): Promise<void> {
  const fault = await health.get().then(({ ok, status }) => (ok ? undefined : `status ${status}`), messageOf);
  if (fault) throw new Error(`The worker's health check at ${health.origin} failed (${fault}).`);
}

function callerOf(worker: Endpoint, action: string): SkillFunction {
  const subject = `The worker at ${worker.origin}`;
  const unknown = (what: string): OutcomeUnknown =>
    new OutcomeUnknown(
      `${subject} ${what}, so the outcome is unknown. Do not try it again: a person must check.`,
    );

  return async (args, context, { actionId, signal, objective, confidence }) => {
    const metadata = { action_id: actionId, args, context };
    const request = { task: objective ?? action, action, confidence: confidence ?? 1, metadata };
    const reply = await worker.post(request, signal, actionId).catch((error: unknown) => {
      if (error instanceof NoReply && error.mayHaveArrived)
        throw unknown(`gave no whole reply (${error.message})`);
      throw new Error(`${subject} could not be reached (${messageOf(error)}). Nothing was sent.`);
    });
    if (reply.ok) return reply.body;
    if (UNDECIDED_STATUSES.includes(reply.status)) throw unknown(`answered ${reply.status}`);
    throw new Error(`${subject} answered ${reply.status}${detailOf(reply)}`);
  };
}

/** Left whole: the gate masks an error before it cuts it, and half a secret would go unnoticed. */
function detailOf({ status, body }: Reply): string {
  if (status < 400) return ", and redirects are not followed.";
  return body === undefined ? "." : `: ${messageOf(body)}`;
}

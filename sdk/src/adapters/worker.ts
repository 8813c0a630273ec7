import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import { json } from "node:stream/consumers";
import type { Status } from "../core/gate/result.ts";
import { isJsonObject } from "../core/json.ts";
import { MAX_BODY_BYTES } from "../core/protocol/limits.ts";
import { messageOf } from "../core/refusal.ts";
import { sha256 } from "../runtime/crypto.ts";
import type { Pawly } from "../runtime/pawly.ts";
import type { SkillService } from "../runtime/skills/skill-service.ts";
import type { Skills } from "../runtime/skills/skill.ts";
import { guardLoop, type Act } from "./loop.ts";
import { jsonOf } from "./notice.ts";

export interface WorkerOptions {
  /** What callers send as a bearer token. */
  token: string;
  /** How long a request is held for its review. Defaults to 0. */
  waitMs?: number;
}

interface Answer {
  status: number;
  body: unknown;
  actionId?: string;
}

/** Only a call that ran is a 2xx. `SkillService.http` takes a 504 for an unknown outcome. */
const HTTP_STATUSES: Partial<Record<Status, number>> = {
  completed: 200,
  needs_review: 409,
  held: 409,
  failed: 500,
  configuration_required: 503,
  running: 504,
  in_doubt: 504,
};

/** A listener for `http.createServer` that runs `POST { task, action, confidence, metadata }` through the gate. */
export function guardWorker(
  pawly: Pawly,
  tools: Skills | SkillService,
  { token, waitMs = 0 }: WorkerOptions,
): RequestListener {
  if (typeof token !== "string" || token === "")
    throw new TypeError("A worker needs a token for its callers to send.");
  const act = guardLoop(pawly, tools, { waitMs });
  const expected = Buffer.from(sha256(`Bearer ${token}`));

  const answer = async (request: IncomingMessage, signal: AbortSignal): Promise<Answer> => {
    const { method, url, headers } = request;
    if (method === "GET" && url === "/healthz") return { status: 200, body: { status: "ok" } };
    if (!timingSafeEqual(Buffer.from(sha256(headers.authorization ?? "")), expected))
      return refusal(401, "unauthenticated", "Send the worker's token as `Authorization: Bearer`.");
    if (method !== "POST") return refusal(405, "method_not_allowed", "Send a POST.");
    if (!(Number(headers["content-length"]) <= MAX_BODY_BYTES))
      return refusal(413, "body_too_large", "Send a Content-Length, of at most 8 MB.");
    const body = await json(request).catch(() => undefined);
    return carryOut(act, body, headers["idempotency-key"] as string | undefined, signal);
  };

  return (request, response) => {
    const gone = new AbortController();
    response.once("close", () => gone.abort());
    void answer(request, gone.signal)
      .catch((error: unknown) => refusal(500, "internal", messageOf(error)))
      .then(({ status, body, actionId }) => {
        response.writeHead(status, {
          "content-type": "application/json",
          ...(actionId && { "pawly-action-id": actionId }),
        });
        response.end(jsonOf(body ?? null));
      });
  };
}

async function carryOut(
  act: Act,
  body: unknown,
  id: string | undefined,
  signal: AbortSignal,
): Promise<Answer> {
  const { task, action, confidence, metadata = {} } = isJsonObject(body) ? body : {};
  const sure =
    confidence === undefined || (typeof confidence === "number" && confidence >= 0 && confidence <= 1);
  if (
    typeof action !== "string" ||
    !isJsonObject(metadata) ||
    !sure ||
    (task !== undefined && typeof task !== "string")
  ) {
    return refusal(
      400,
      "invalid_request",
      "Send JSON with `action` and `task` as text, `confidence` from 0 to 1, and `metadata` as an object.",
    );
  }
  // Python Pawly sends the context itself as `metadata`.
  const { args = {}, context = {} } = "args" in metadata ? metadata : { args: {}, context: metadata };
  const { status, result, actionId, actionReceipt, error, observation } = await act(
    // The caller's own key counts however short it is, which a model's id would not.
    { name: action, args: args as object, id: id && sha256(id), signal },
    { objective: task, confidence, context: context as object },
  );
  const refused = {
    status,
    error: { code: error?.code ?? status, message: observation },
    review_url: actionReceipt.review?.url,
  };
  return { status: HTTP_STATUSES[status] ?? 403, body: status === "completed" ? result : refused, actionId };
}

function refusal(status: number, code: string, message: string): Answer {
  return { status, body: { error: { code, message } } };
}

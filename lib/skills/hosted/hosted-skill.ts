import { isUtf8 } from "node:buffer";
import { OutboundError, sendRequest, type OutboundReply } from "@/lib/outbound/send-request.ts";
import { sign, type Platform } from "@/lib/platform/platform.ts";
import { OutcomeUnknown } from "@/sdk/src/core/gate/outcome-unknown.ts";
import type { Skill, SkillRun } from "@/sdk/src/core/gate/services.ts";
import { canonicalJson, isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";
import { UNDECIDED_STATUSES } from "@/sdk/src/core/protocol/hosted.ts";
import { attempt, messageOf, Refusal, type Problem } from "@/sdk/src/core/refusal.ts";
import { buildRequest, type BuiltRequest } from "./build-request.ts";
import { secretsOf, withCredential } from "./credential.ts";
import type { HostedDefinition } from "./definition.ts";
import { scrub } from "./scrub.ts";

/** One definition with its credential, as they were read for one call. Later edits don't reach it. */
export class HostedSkill implements Skill {
  readonly name: string;
  readonly definition: HostedDefinition;
  /** What it sent and, if a reply came, its status. */
  exchange: { request: BuiltRequest; status?: number } | undefined;
  readonly #platform: Platform;
  readonly #credential: string | undefined;

  constructor(platform: Platform, definition: HostedDefinition, credential: string | undefined) {
    this.name = definition.name;
    this.definition = definition;
    this.#platform = platform;
    this.#credential = credential;
  }

  /** The call's facts. They differ once anything does that shapes the request, the credential included. */
  get identity(): JsonObject {
    const { request, auth, input_schema = null } = this.definition;
    const text = canonicalJson([request, auth, input_schema, this.#credential ?? null]);
    return {
      request: `${request.method} ${request.url}`,
      definition: sign(this.#platform.secret, "hosted skill", text).slice(0, 16),
    };
  }

  /** Why no request can be made of these arguments. */
  obstacle(args: JsonObject): Problem | undefined {
    const built = attempt(() => this.#build(args, ""));
    return built instanceof Refusal ? built.problem : undefined;
  }

  /** A missing credential is thrown, which holds the action: it is no fault of the edit. */
  async checkEdit(args: JsonObject): Promise<Problem | undefined> {
    this.#requireCredential();
    return this.obstacle(args);
  }

  async run(args: JsonObject, _context: JsonObject, { actionId, signal }: SkillRun): Promise<unknown> {
    const { definition } = this;
    const request = this.#build(args, actionId);
    this.exchange = { request };
    const reply = await sendRequest(this.#platform, {
      ...withCredential(request, definition, this.#credential ?? ""),
      timeoutMs: definition.request.timeout_ms,
      maxReplyBytes: definition.request.max_reply_bytes,
      signal,
    }).catch((error: unknown) => {
      if (error instanceof OutboundError && !error.mayHaveArrived)
        throw new Error(`${error.message} Nothing was sent.`);
      throw unknown(messageOf(error));
    });
    this.exchange = { request, status: reply.status };
    return this.#resultOf(reply);
  }

  #requireCredential(): void {
    if (this.definition.auth.type !== "none" && this.#credential === undefined) {
      const message = `The console has no credential for ${this.name}. A person must enter it in the catalog.`;
      throw new Refusal("credential_missing", message);
    }
  }

  #build(args: JsonObject, actionId: string): BuiltRequest {
    this.#requireCredential();
    return buildRequest(this.definition, { args, actionId });
  }

  #resultOf({ status, body, truncated }: OutboundReply): Json | undefined {
    const { definition } = this;
    const { completed_when = {}, in_doubt_when, in_doubt_statuses = [] } = definition.reply ?? {};
    // What isn't plain text can't be searched for the credential.
    const isText = !truncated && isUtf8(body) && !body.includes(0);
    const raw = isText ? new TextDecoder().decode(body) : "";
    const text = this.#credential === undefined ? raw : scrub(raw, secretsOf(definition, this.#credential));
    const fields = parse(raw);
    const has = (wanted: Record<string, Json[]>): boolean =>
      Object.entries(wanted).every(
        ([key, values]) => isJsonObject(fields) && values.includes(fields[key] ?? null),
      );

    const limit = truncated ? ` with more than ${definition.request.max_reply_bytes} bytes` : "";
    const redirect = status >= 300 && status < 400 ? ", and redirects are not followed" : "";
    const said = `${new URL(definition.request.url).host} answered ${status}${limit}${redirect}.`;
    const accepted = status >= 200 && status < 300;
    const unreadable = truncated || (!isJsonObject(fields) && !has(completed_when));
    if (
      [...UNDECIDED_STATUSES, ...in_doubt_statuses].includes(status) ||
      (in_doubt_when && has(in_doubt_when)) ||
      (accepted && unreadable)
    )
      throw unknown(said, text);
    if (!accepted || !has(completed_when)) throw new Error(said + quoted(text));
    return isText ? parse(text) : `[${body.length} bytes that are not UTF-8 text]`;
  }
}

function quoted(reply: string): string {
  return reply && ` Its reply: ${reply}`;
}

function unknown(cause: string, reply = ""): OutcomeUnknown {
  return new OutcomeUnknown(
    `${cause} The outcome is unknown. Do not try it again: a person must check.${quoted(reply)}`,
  );
}

function parse(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text || undefined;
  }
}

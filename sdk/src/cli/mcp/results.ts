import { withResult } from "../../adapters/notice.ts";
import type { ToolOutcome } from "../../adapters/tool-call.ts";
import { OUTPUT_MASKED } from "../../core/gate/masking.ts";
import { isJsonObject } from "../../core/json.ts";
import type { Pawly } from "../../runtime/pawly.ts";
import { ERRORS, errorReply, fieldsOf, revisionOf, type Fields, type Reply } from "./json-rpc.ts";
import { structuredWithNotice } from "./structured.ts";

const BASE64 = /^[A-Za-z0-9+/=\r\n]+$/;

/** The server said that the call failed. */
class ToolError extends Error {
  readonly reply: Reply;

  constructor(reply: Reply) {
    const texts = blocksOf(reply.result).flatMap((block) => fieldsOf(block).text ?? []);
    super(String(reply.error?.message ?? (texts.join("\n") || "The server gave no reason.")));
    this.reply = reply;
  }
}

function blocksOf(result: Fields | undefined): unknown[] {
  return Array.isArray(result?.content) ? result.content : [];
}

/**
 * Turns images, sound and blobs into bytes, which masking leaves alone and a record only counts: base64 can look
 * like a token. They are written as the very text that came.
 */
function sealBinary(reply: Reply): Reply {
  const values: unknown[] = [reply.result];
  for (const value of values) {
    if (typeof value !== "object" || value === null || value instanceof Buffer) continue;
    for (const inner of Object.values(value)) values.push(inner);
    const owner = fieldsOf(value);
    const key = "blob" in owner && "uri" in owner ? "blob" : "mimeType" in owner ? "data" : undefined;
    const text = key && owner[key];
    if (key && typeof text === "string" && BASE64.test(text))
      owner[key] = Object.assign(Buffer.from(text, "base64"), { toJSON: () => text });
  }
  return reply;
}

/** The server's reply as a skill gives it to the gate: returned or thrown. */
export function resultForGate(reply: Reply): unknown {
  sealBinary(reply);
  if (reply.error || reply.result?.isError === true) throw new ToolError(reply);
  return reply.result;
}

/** For a reply that the gate doesn't hand back. */
export async function masked(pawly: Pawly, reply: Reply, notice?: string): Promise<Reply> {
  const { value, found } = (await pawly.rules()).shield.maskOutput(sealBinary(reply));
  const warning = found && reply.result && OUTPUT_MASKED.message;
  return withNotice(value as Reply, [notice, warning].filter(Boolean).join(" "));
}

/** Words for the model in place of a result. */
export function refusal(text: string, params: Fields): Reply {
  // A client that asked for a task can read only a task or an error.
  if (params.task) return errorReply(ERRORS.invalidRequest, text);
  const era = revisionOf(params) && { resultType: "complete" };
  return { result: { ...era, content: [{ type: "text", text }], isError: true } };
}

export async function replyFor(pawly: Pawly, outcome: ToolOutcome, params: Fields): Promise<Reply> {
  const { status, result, notice, failure, actionReceipt } = outcome;
  const { copy, review } = actionReceipt;
  if (failure?.thrown instanceof ToolError)
    return masked(pawly, failure.thrown.reply, review?.edits || review?.note ? notice : undefined);
  // A copy is the record's, which may be cut, and so may not fit the tool's output schema.
  if (status === "completed" && !copy && isJsonObject(result)) return withNotice({ result }, notice);
  const warning =
    status === "in_doubt" && failure && " It may have run. Do not try it again: a person must check.";
  return refusal(withResult(notice, result) + (warning || ""), params);
}

function withNotice({ result, error }: Reply, notice: string | undefined): Reply {
  if (!notice) return { result, error };
  if (error) return { error: { ...error, message: notice } };
  const told: Fields = { ...result, content: [...blocksOf(result), { type: "text", text: notice }] };
  if (told.structuredContent !== undefined)
    told.structuredContent = structuredWithNotice(told.structuredContent, notice);
  return { result: told };
}

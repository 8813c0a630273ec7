import type { ModelMessage } from "ai";
import { randomId, sha256 } from "../runtime/crypto.ts";
import { isUnique } from "./call-key.ts";

// What the AI SDK's messages tell of a call.

type Part = Exclude<ModelMessage["content"], string>[number];

/** After the SDK's own approval step, the input comes from the history, which keeps its written form too. */
export function writtenInHistory(messages: ModelMessage[], id: string): unknown {
  const request = partsOf(messages).findLast((part) => "toolCallId" in part && part.toolCallId === id);
  return request && "inputSchemaInput" in request ? request.inputSchemaInput : undefined;
}

/** Some providers use an id again in each step. The SDK's own approval, which a client can send twice, has a random one. */
export function placeOf(id: string, name: string, messages: ModelMessage[]): string {
  const parts = partsOf(messages).filter((part) => "toolCallId" in part && part.toolCallId === id);
  const last = parts.at(-1);
  const uses = parts.filter(({ type }) => type === "tool-result").length;
  if (isUnique(id, name)) return JSON.stringify([id, uses]);
  if (last?.type === "tool-approval-request") return JSON.stringify([id, last.approvalId]);
  return JSON.stringify([id, uses, messages.filter(isUsers).length]);
}

const turns = new WeakMap<ModelMessage, string>();

/**
 * Messages have no ids, so a turn is named after the first call since the user's last message. That name is the
 * same in every process that the history reaches.
 */
export function turnOf(
  call: { toolCallId: string; toolName: string },
  messages: ModelMessage[],
  runId: string | undefined,
): string | undefined {
  const start = messages.findLastIndex(isUsers);
  const message = messages[start];
  if (!message) return undefined;
  const known = turns.get(message);
  if (known) return known;
  const { toolCallId = "", toolName } =
    partsOf(messages.slice(start)).find((part) => part.type === "tool-call") ?? call;
  // A numbered id names nothing, and the same words name a message only within a run.
  const turn = isUnique(toolCallId, toolName)
    ? toolCallId
    : runId === undefined
      ? randomId()
      : sha256(JSON.stringify([start, message]));
  turns.set(message, turn);
  return turn;
}

function isUsers({ role }: ModelMessage): boolean {
  return role === "user";
}

function partsOf(messages: ModelMessage[]): Part[] {
  return messages.flatMap<Part>(({ content }) =>
    typeof content === "string" ? [{ type: "text", text: content }] : content,
  );
}

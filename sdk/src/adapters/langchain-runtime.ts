import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import type { BaseMessage, ToolCall as ModelCall } from "@langchain/core/messages";
import type { Fields } from "../runtime/skills/skill.ts";
import { idOf, isUnique } from "./call-key.ts";

/** A tool's config, or a middleware's runtime, with the graph's state where there is one. */
export interface Runtime {
  configurable?: Record<string, Fields>;
  context?: Fields;
  state?: Fields;
  signal?: AbortSignal;
  /** LangGraph makes one for each invocation of a graph. */
  control?: object;
}

/** Names the graph's task, which a resume and a retry keep. */
export function taskOf({ configurable }: Runtime): string | undefined {
  return configurable?.checkpoint_ns;
}

/** The user's last message or, in a graph that keeps none, the invocation. */
export function turnOf(runtime: Runtime): string | undefined {
  const message = messagesOf(runtime).findLast(isUsers);
  const holder = message ?? runtime.control;
  // An application may number its messages, and another conversation then has the same id.
  return message?.id
    ? `${runtime.configurable?.thread_id ?? idOf(message)} ${message.id}`
    : holder && idOf(holder);
}

/** An id can be missing, or used again in a later step or another conversation. */
export function placeOf(
  { id, name, args }: ModelCall,
  runtime: Runtime,
  runId: string | undefined,
): string | undefined {
  const messages = messagesOf(runtime);
  const asking = messages.findLast((message) => AIMessage.isInstance(message));
  const task = taskOf(runtime);
  if (!id) return task && `${task} ${asking?.tool_calls?.findIndex((call) => call.args === args)}`;
  const earlier = asking ? messages.slice(0, messages.indexOf(asking)) : [];
  const uses = earlier.filter((message) => ToolMessage.isInstance(message) && message.tool_call_id === id);
  const place = [id, uses.length, runId === undefined && asking?.id];
  // A call that the user left unanswered, by writing again, has no ToolMessage to count.
  const later = isUnique(id, name) ? 0 : earlier.filter(isUsers).length - 1;
  return JSON.stringify(later > 0 ? [...place, later] : place);
}

function messagesOf({ state }: Runtime): BaseMessage[] {
  const messages: unknown = Array.isArray(state) ? state : state?.messages;
  return Array.isArray(messages) ? messages : [];
}

function isUsers(message: BaseMessage): boolean {
  return HumanMessage.isInstance(message);
}

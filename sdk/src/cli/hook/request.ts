import { isJsonObject, parseJsonObject, type JsonObject } from "../../core/json.ts";
import { MAX_BODY_BYTES } from "../../core/protocol/limits.ts";

/** The parts of Claude Code's PreToolUse input that matter here. */
export interface HookRequest {
  tool: string;
  args: JsonObject;
  session: string | undefined;
  /** The user's latest message. */
  prompt: string | undefined;
  cwd: string | undefined;
}

/** Reads standard input to its end. */
export function readInput(): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    process.stdin
      .on("data", (chunk: Buffer) => {
        if ((size += chunk.length) > MAX_BODY_BYTES) reject(new Error("The hook's input is over 8 MB."));
        else chunks.push(chunk);
      })
      .on("end", () => resolve(Buffer.concat(chunks)))
      .on("error", reject);
  });
}

export function parseRequest(bytes: Uint8Array): HookRequest {
  const input = parseJsonObject(new TextDecoder().decode(bytes));
  if (!input) throw new Error("The hook's input is not a JSON object.");
  if (typeof input.tool_name !== "string" || !isJsonObject(input.tool_input))
    throw new Error("The hook's input needs tool_name, as text, and tool_input, as an object.");
  if ((input.hook_event_name ?? "PreToolUse") !== "PreToolUse")
    throw new Error("This hook answers only PreToolUse events.");
  const text = (value: unknown): string | undefined => (typeof value === "string" && value) || undefined;
  return {
    tool: input.tool_name,
    args: input.tool_input,
    session: text(input.session_id),
    prompt: text(input.prompt_id),
    cwd: text(input.cwd),
  };
}

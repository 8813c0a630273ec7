export {
  Agentwall,
  ToolSpec,
  type AgentwallOptions,
  type WallCallOptions,
  type WallSession,
  type WallSessionOptions,
} from "./agentwall.ts";
export { TerminalApproval, WebhookApproval } from "./approval.ts";
export { ConfigError } from "./config.ts";
export { wrapLangChainTool, type LangChainTool } from "./langchain.ts";
export type { Verdict } from "./rules.ts";
export {
  executeAnthropicToolUse,
  executeOpenAIToolCall,
  type AnthropicToolUse,
  type OpenAIToolCall,
  type ToolsByName,
} from "./tool-calls.ts";

export { ReplayRegistry } from "../runtime/replay-registry.ts";
export { BlockedError } from "../runtime/wrap.ts";

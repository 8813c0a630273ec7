import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";
import { guardTools } from "@/sdk/src/adapters/ai.ts";
import { SHAPE, TOOL_NAMES } from "./shop.ts";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

export function scriptedModel(script) {
  const steps = [...script];
  const next = () => {
    const calls = steps.shift() ?? [];
    const content = calls.map(({ name, args, id }) => ({
      type: "tool-call",
      toolName: name,
      toolCallId: id,
      input: JSON.stringify(args),
    }));
    return {
      content,
      finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop" },
      usage,
      warnings: [],
    };
  };
  return new MockLanguageModelV3({
    doGenerate: async () => next(),
    doStream: async () => {
      const { content, finishReason } = next();
      return { stream: ReadableStream.from([...content, { type: "finish", finishReason, usage }]) };
    },
  });
}

export function toldTo(model) {
  const { prompt } = [...model.doGenerateCalls, ...model.doStreamCalls].at(-1);
  return prompt
    .flatMap(({ role, content }) => (role === "tool" ? content : []))
    .map(({ output: { value } }) => (typeof value === "string" ? value : JSON.stringify(value)));
}

export async function runAi({ pawly, shop, script, options, signal }) {
  const tools = Object.fromEntries(
    TOOL_NAMES.map((name) => [name, tool({ inputSchema: z.object(SHAPE), execute: shop.execute(name) })]),
  );
  const model = scriptedModel(script);
  await generateText({
    model,
    prompt: "Help",
    tools: guardTools(pawly, tools, options),
    stopWhen: stepCountIs(9),
    abortSignal: signal,
  });
  return toldTo(model);
}

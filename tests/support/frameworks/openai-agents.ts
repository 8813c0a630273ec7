import { Agent, run, setTracingDisabled, tool } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { z } from "zod";
import { guardTools } from "@/sdk/src/adapters/openai-agents.ts";
import { SHAPE, TOOL_NAMES } from "./shop.ts";

setTracingDisabled(true);

export function scriptedAgent(tools, script) {
  const steps = script.map((calls) =>
    calls.map(({ name, args, id }) => functionCall(name, args, { callId: id })),
  );
  return new Agent({
    name: "Support",
    model: new ScriptedModel([...steps, [assistantMessage("Done")]]),
    tools,
  });
}

export function toldTo({ model }) {
  return model.lastCall.request.input
    .filter(({ type }) => type === "function_call_result")
    .map(({ output }) => output.text ?? JSON.stringify(output));
}

export function shopTool(shop, name, more = {}) {
  return tool({ name, description: name, parameters: z.object(SHAPE), execute: shop.execute(name), ...more });
}

export async function runOpenAI({ pawly, shop, script, options, signal }) {
  const agent = scriptedAgent(
    guardTools(
      pawly,
      TOOL_NAMES.map((name) => shopTool(shop, name)),
      options,
    ),
    script,
  );
  await run(agent, "Help", { signal });
  return toldTo(agent);
}

import Anthropic from "@anthropic-ai/sdk";
import { ToolMessage } from "@langchain/core/messages";
import { DynamicTool, tool } from "@langchain/core/tools";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import OpenAI from "openai";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import {
  BlockedError,
  executeAnthropicToolUse,
  executeOpenAIToolCall,
  wrapLangChainTool,
} from "../../src/agentwall/index.ts";
import { ReviewService } from "../../src/index.ts";
import { wallIn } from "./support.ts";

/** The client's own parsing, over a scripted reply. */
const answering = (body: object) => ({ apiKey: "unused", fetch: async () => Response.json(body) });
const reviewedBy = (answer) => wallIn({ approval: ReviewService.callback(answer) }).wall;
const tools = { get_weather: ({ city, input }) => `Sun in ${city ?? input}`, delete_city: () => "gone" };
const OSLO = '{"city":"Oslo"}';

describe("a provider's tool call", () => {
  it("runs or is blocked, in each of OpenAI's shapes", async () => {
    const wall = reviewedBy(() => false);
    const tool_calls = [
      { id: "a", type: "function", function: { name: "get_weather", arguments: OSLO } },
      { id: "b", type: "custom", custom: { name: "get_weather", input: "Rome" } },
      { id: "c", type: "function", function: { name: "delete_city", arguments: "" } },
    ];
    const output = [
      { type: "function_call", call_id: "d", name: "get_weather", arguments: OSLO },
      { type: "custom_tool_call", call_id: "e", name: "get_weather", input: "Rome" },
    ];
    const client = new OpenAI(answering({ choices: [{ message: { tool_calls } }], output }));
    const calls = [
      ...(await client.chat.completions.create({ model: "m", messages: [] })).choices[0].message.tool_calls,
      ...(await client.responses.create({ model: "m", input: "" })).output,
    ];
    const results = await Promise.all(
      calls.map((call) => executeOpenAIToolCall(call, tools, wall).catch((error) => error)),
    );
    expect(results).toEqual([
      "Sun in Oslo",
      "Sun in Rome",
      expect.any(BlockedError),
      "Sun in Oslo",
      "Sun in Rome",
    ]);
  });

  it("runs once for an id within a run, in Anthropic's shape", async () => {
    const wall = reviewedBy(() => true);
    const block = { type: "tool_use", id: "toolu_1", name: "delete_city", input: { city: "Oslo" } };
    const { content } = await new Anthropic(answering({ content: [block] })).messages.create({
      model: "m",
      max_tokens: 1,
      messages: [],
    });
    const remove = vi.fn(() => "gone");
    for (const runId of ["one", "one", "two"])
      expect(
        await executeAnthropicToolUse(content[0], new Map([["delete_city", remove]]), wall, { runId }),
      ).toBe("gone");
    expect(remove).toHaveBeenCalledTimes(2);
  });

  it.each([
    ["toolu_01Qx7Lm2VbN9pTz4KdR8sWy1", 1],
    ["call_0", 2],
  ])("with no run, runs %s %i times when it comes twice", async (id, times) => {
    const [{ wall }, get_time] = [wallIn(), vi.fn()];
    const use = { id, name: "get_time", input: {} };
    for (let time = 0; time < 2; time++) await executeAnthropicToolUse(use, { get_time }, wall);
    expect(get_time).toHaveBeenCalledTimes(times);
  });

  it.each([
    ["constructor", OSLO, /no tool named "constructor"/],
    ["get_weather", '{"city": "Os', /must be a JSON object/],
    ["get_weather", "[]", /must be a JSON object/],
  ])("says what is wrong with %s(%s)", async (name, text, message) => {
    const call = { id: "a", function: { name, arguments: text } };
    await expect(executeOpenAIToolCall(call, tools, wallIn().wall)).rejects.toThrow(message);
  });
});

describe("wrapLangChainTool", () => {
  const callOf = (id: string) => ({ type: "tool_call", id, name: "delete_city", args: { city: "Oslo" } });
  function deleting() {
    const run = vi.fn(({ city }) => [`${city} is gone`, { left: 0 }]);
    const schema = z.object({ city: z.string().transform((city) => city.toUpperCase()) });
    return {
      run,
      original: tool(run, { name: "delete_city", schema, responseFormat: "content_and_artifact" }),
    };
  }

  it("keeps the tool's kind, definition and messages, and runs the edit through its schema", async () => {
    const { original } = deleting();
    const guarded = wrapLangChainTool(
      original,
      reviewedBy(() => ({ approved: true, args: { city: "Rome" } })),
    );
    expect(guarded).toBeInstanceOf(original.constructor);
    expect(convertToOpenAITool(guarded)).toEqual(convertToOpenAITool(original));
    const message = await guarded.invoke(callOf("a"));
    expect(message).toBeInstanceOf(ToolMessage);
    expect(message).toMatchObject({
      tool_call_id: "a",
      content: expect.stringMatching(/reviewer changed[^]*ROME is gone/),
      artifact: { left: 0 },
    });
  });

  it("blocks every way in", async () => {
    const { original, run } = deleting();
    const guarded = wrapLangChainTool(
      original,
      reviewedBy(() => false),
    );
    const args = { city: "Oslo" };
    const ways = [
      () => guarded.invoke(args),
      () => guarded.call(args),
      () => guarded.batch([args]),
      () => guarded.stream(args),
      () => guarded.withConfig({ tags: ["x"] }).invoke(args),
    ];
    for (const way of ways) await expect(way()).rejects.toThrow(BlockedError);
    expect(await guarded.invoke(callOf("a"))).toMatchObject({
      status: "error",
      content: expect.stringContaining("rejected"),
    });
    expect(run).not.toHaveBeenCalled();
  });

  it("answers each of two identical calls under its own id", async () => {
    const guarded = wrapLangChainTool(
      deleting().original,
      reviewedBy(() => true),
    );
    expect(await guarded.batch([callOf("a"), callOf("b")])).toMatchObject(
      ["a", "b"].map((tool_call_id) => ({ tool_call_id, content: expect.stringContaining("OSLO is gone") })),
    );
  });

  it("takes a tool of plain text", async () => {
    const look = new DynamicTool({
      name: "get_note",
      description: "Reads",
      func: async (text) => `${text}!`,
    });
    expect(await wrapLangChainTool(look, wallIn().wall).invoke("hello")).toBe("hello!");
  });
});

import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { guardLoop } from "../../src/adapters/loop.ts";
import { guardWorker } from "../../src/adapters/worker.ts";
import { OutcomeUnknown, ReviewService, SkillService } from "../../src/index.ts";
import { localAgent } from "../runtime/support.ts";
import { folderWith } from "../skills/support.ts";

describe("a loop's step", () => {
  it("names a tool that doesn't exist, and observes an error", async () => {
    const act = guardLoop(localAgent().pawly, { safe_reply: () => Promise.reject(new Error("No line")) });
    expect(await act({ name: "issue_refund" })).toMatchObject({
      status: "blocked",
      observation: expect.stringContaining("No skill"),
    });
    expect(await act({ name: "Safe Reply" })).toMatchObject({
      status: "failed",
      observation: "The tool failed: No line",
    });
  });

  it("hands out a Claude Skill only if it is allowed", async () => {
    const folder = folderWith({
      "safe-reply/SKILL.md": "Be kind.",
      "delete-customer/SKILL.md": "Erase them.",
    });
    const act = guardLoop(localAgent().pawly, SkillService.fromClaudeSkills(folder));
    expect((await act({ name: "safe-reply" })).observation).toContain("Be kind.");
    expect((await act({ name: "delete-customer" })).observation).toMatch(/^This call did not run/);
  });
});

describe("a guarded worker", () => {
  async function worker({ waitMs, ...options } = {}) {
    const run = vi.fn((args, context) => ({ args, context }));
    const tools = { safe_reply: run, issue_refund: run, delete_customer: run };
    const server = createServer(guardWorker(localAgent(options).pawly, tools, { token: "sesame", waitMs }));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}/run`;
    const post = async (body, headers) => {
      const text = typeof body === "string" ? body : JSON.stringify(body);
      const response = await fetch(url, {
        method: "POST",
        body: text,
        headers: { authorization: "Bearer sesame", ...headers },
      });
      return [response.status, await response.json()];
    };
    return { url, run, post };
  }

  it("serves SkillService.http, which tells a result from a refusal and from a doubt", async () => {
    const { url, run } = await worker();
    const capabilities = ["safe_reply", "issue_refund"];
    const http = SkillService.http({ url, capabilities, token: "sesame", healthUrl: "/healthz" });
    const act = guardLoop(localAgent({ pawprint: "id: caller\ndefault: auto" }).pawly, http);
    expect((await act({ name: "safe_reply", args: { a: 1 } }, { context: { b: 2 } })).result).toEqual({
      args: { a: 1 },
      context: { b: 2 },
    });
    expect(await act({ name: "issue_refund" })).toMatchObject({
      status: "failed",
      observation: expect.stringContaining("has not run yet"),
    });
    run.mockRejectedValue(new OutcomeUnknown("No answer"));
    expect((await act({ name: "safe_reply" })).status).toBe("in_doubt");
  });

  it("runs a repeated key once, and takes plain metadata as the context", async () => {
    const { post, run } = await worker();
    const request = { task: "say hello", action: "safe_reply", confidence: 0.9, metadata: { ticket: 7 } };
    for (let time = 0; time < 2; time++)
      expect(await post(request, { "idempotency-key": "k" })).toEqual([
        200,
        { args: {}, context: { ticket: 7 } },
      ]);
    expect(run).toHaveBeenCalledOnce();
  });

  it("holds a request for its review, and runs the edit", async () => {
    const review = ReviewService.callback(() => ({ approved: true, args: { amount: 25 } }));
    const { post } = await worker({ review, waitMs: 10_000 });
    expect(await post({ action: "issue_refund", metadata: { args: { amount: 40 } } })).toMatchObject([
      200,
      { args: { amount: 25 } },
    ]);
  });

  it("runs nothing that is forbidden, unsure, unauthenticated or malformed", async () => {
    const { post, run } = await worker();
    const answers = await Promise.all([
      post({ action: "delete_customer" }),
      post({ action: "safe_reply", confidence: 0.2 }),
      post({ action: "safe_reply" }, { authorization: "Bearer wrong" }),
      post({ action: "safe_reply", confidence: "high" }),
      post("{"),
    ]);
    expect(answers.map(([status]) => status)).toEqual([403, 409, 401, 400, 400]);
    expect(run).not.toHaveBeenCalled();
    expect(() => guardWorker(localAgent().pawly, {}, {})).toThrow("needs a token");
  });
});

import { describe, expect, it } from "vitest";
import { ReviewService } from "../../src/index.ts";
import { replying, serve, type Respond } from "../skills/support.ts";
import { shopWith } from "./support.ts";

const YES = { approved: true };

async function shop(respond: Respond, timeoutMs?: number) {
  const server = await serve(respond);
  const url = `${server.url}/hidden-path`;
  return { ...server, ...shopWith(ReviewService.webhook({ url, token: "open-sesame", timeoutMs })) };
}

describe("ReviewService.webhook", () => {
  it("posts the masked request, and runs the edit that comes back", async () => {
    const { refund, requests, paid } = await shop(replying(200, { ...YES, args: { amount: 5 } }));
    const { actionId } = await refund({ password: "correct horse" });
    expect(requests).toMatchObject([
      {
        headers: { authorization: "Bearer open-sesame" },
        body: {
          action_id: actionId,
          capability: "refund",
          args: { amount: 50, password: "[secret:password]" },
        },
      },
    ]);
    expect(paid).toEqual([{ amount: 5, password: "correct horse" }]);
  });

  it("passes a rejection's note on", async () => {
    const { url } = await serve(replying(200, { approved: false, note: "Too late" }));
    const { status, error } = await shopWith(ReviewService.webhook(url)).refund();
    expect([status, error?.message]).toEqual(["rejected", expect.stringContaining("Too late")]);
  });

  it.each<[string, Respond]>([
    ["an empty 200", replying(200)],
    ["a bare true", replying(200, true)],
    ["true as text", replying(200, { approved: "true" })],
    ["a list", replying(200, [YES])],
    ["a page", replying(200, "<p>approved: true</p>")],
    ["an approval in a 500", replying(500, YES)],
    ["a redirect", (response) => response.writeHead(307, { location: "/yes" }).end(JSON.stringify(YES))],
    ["too long a reply", replying(200, { ...YES, note: "x".repeat(2 ** 20) })],
    ["a dropped connection", (response) => response.destroy()],
    ["another capability", replying(200, { ...YES, capability: "delete_customer" })],
  ])("blocks on %s, and names neither path nor token", async (_, respond) => {
    const { refund, requests, paid, events } = await shop(respond);
    const result = await refund();
    expect(result).toMatchObject({ status: "blocked", error: { code: "review_failed" } });
    expect([paid.length, requests.length]).toEqual([0, 1]);
    expect(JSON.stringify([result, events])).not.toMatch(/hidden-path|open-sesame/);
  });

  it("blocks when a reply never ends", async () => {
    const { refund } = await shop((response) => response.write(JSON.stringify(YES)), 200);
    expect((await refund()).error?.message).toContain("no answer in 200 ms");
  });

  it("hangs up when the review expires", async () => {
    let closed = false;
    const { refund } = await shop((response) => response.on("close", () => (closed = true)));
    expect((await refund({ brief: true })).status).toBe("expired");
    await expect.poll(() => closed).toBe(true);
  });
});

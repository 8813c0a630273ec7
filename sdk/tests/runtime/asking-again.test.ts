import { afterEach, describe, expect, it, vi } from "vitest";
import { guardLoop } from "../../src/adapters/loop.ts";
import { ReviewService } from "../../src/index.ts";
import { localAgent } from "./support.ts";

const args = { amount: 40 };
const MINUTE = 60_000;

afterEach(() => void vi.useRealTimers());

describe.each([
  ["execute", (pawly, options) => pawly.execute({ capability: "issue_refund", args, ...options })],
  [
    "wrap",
    (pawly, options) =>
      pawly
        .wrap(
          "issue_refund",
          () => {},
          options,
        )(args)
        .catch((error) => error),
  ],
  [
    "a loop",
    (pawly, options) => guardLoop(pawly, { issue_refund() {} })({ name: "issue_refund", args }, options),
  ],
])("a rejection through %s", (_, send) => {
  /** The number of reviews after each call. */
  async function reviewsAfter(calls: [minutes: number, turnId?: string][]) {
    vi.useFakeTimers({ toFake: ["Date"] });
    const answer = vi.fn(() => false);
    const { pawly } = localAgent({ review: ReviewService.callback(answer) });
    const [start, counts] = [Date.now(), []];
    for (const [minutes, turnId] of calls) {
      vi.setSystemTime(start + minutes * MINUTE);
      expect((await send(pawly, { runId: "chat", turnId })).status).toBe("rejected");
      counts.push(answer.mock.calls.length);
    }
    return counts;
  }

  it("holds for its turn, however long that is, and for no other", async () => {
    expect(
      await reviewsAfter([
        [0, "a"],
        [60, "a"],
        [60, "b"],
        [60, "b"],
      ]),
    ).toEqual([1, 1, 2, 2]);
  });

  it("holds for two minutes after it was first heard, when no turn is given", async () => {
    expect(await reviewsAfter([[0], [1], [1.9], [2.1], [3]])).toEqual([1, 1, 1, 2, 2]);
  });
});

it("keeps a rejection for a caller that comes back for the answer hours later", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  let reject;
  const { pawly } = localAgent({
    review: ReviewService.callback(() => new Promise((resolve) => (reject = resolve))),
  });
  const ask = () => pawly.execute({ capability: "issue_refund", args, runId: "chat", waitMs: 0 });
  const { actionId } = await ask();
  await vi.waitFor(() => reject(false));
  await new Promise(setImmediate);
  vi.setSystemTime(Date.now() + 300 * MINUTE);
  expect(await ask()).toMatchObject({ status: "rejected", actionId });
});

import { expect, onTestFinished, test, vi } from "vitest";
import { MemoryBudget } from "@/lib/platform/memory-budget.ts";

const LARGE = 60 * 2 ** 20;

test("owners take turns, however many requests one of them has waiting", async () => {
  const budget = new MemoryBudget();
  const order = [];
  const use = async (owner) => {
    const release = await budget.take(owner, LARGE);
    order.push(owner);
    release();
  };
  await Promise.all(["busy", "busy", "busy", "other"].map(use));
  expect(order).toEqual(["busy", "other", "busy", "busy"]);
});

test("a long wait is refused unless it is patient, and takes nothing", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const budget = new MemoryBudget();
  const release = await budget.take("one", LARGE);
  const refused = budget.take("one", LARGE).catch(({ code }) => code);
  const patient = budget.take("one", LARGE, { patient: true });
  vi.advanceTimersByTime(60_000);
  expect(await refused).toBe("rate_limited");
  release();
  (await patient)();
  expect(await budget.take("one", LARGE)).toBeTypeOf("function");
});

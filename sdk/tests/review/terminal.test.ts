import { PassThrough } from "node:stream";
import { describe, expect, it } from "vitest";
import { ReviewService } from "../../src/index.ts";
import { shopWith } from "./support.ts";

const QUESTION = "[e]dit: ";

class Keys extends PassThrough {
  isTTY = true;
  isRaw = false;

  setRawMode(mode: boolean) {
    this.isRaw = mode;
    return this;
  }
}

function atTerminal() {
  const input = new Keys();
  const output = Object.assign(new PassThrough({ encoding: "utf8" }), { isTTY: true });
  let screen = "";
  let seen = 0;
  output.on("data", (text: string) => (screen += text));

  /** Waits for the text, and returns what was printed since the last wait. */
  const until = async (text: string) => {
    await expect.poll(() => screen.slice(seen), { timeout: 10_000, interval: 10 }).toContain(text);
    return screen.slice(seen, (seen = screen.indexOf(text, seen) + text.length));
  };
  const answer = async (line: string, question = QUESTION) => {
    const shown = await until(question);
    input.write(`${line}\r`);
    return shown;
  };
  const review = ReviewService.terminal({ input, output, reviewer: "Ada" });
  return { input, output, until, answer, ...shopWith(review) };
}

describe("ReviewService.terminal", () => {
  it("runs on a yes, and lets go of the terminal", async () => {
    const { refund, answer, input } = atTerminal();
    const result = refund();
    expect(await answer("Y")).toMatch(/shop asks to run refund[^]*\(line 5\)[^]*amount: 50/);
    expect(await result).toMatchObject({ status: "completed", actionReceipt: { review: { by: "Ada" } } });
    expect([input.isRaw, input.isPaused()]).toEqual([false, true]);
  });

  it("asks again until the answer is plain, and keeps a note", async () => {
    const { refund, answer } = atTerminal();
    const result = refund();
    for (const line of ["", "yes but only 10", "n Not this week"]) await answer(line);
    expect(await result).toMatchObject({
      status: "rejected",
      actionReceipt: { review: { note: "Not this week" } },
    });
  });

  it.each(["input", "output"] as const)("approves nothing when the %s is no terminal", async (stream) => {
    const terminal = atTerminal();
    terminal[stream].isTTY = false;
    terminal.input.write("y\n");
    expect((await terminal.refund()).error?.message).toContain("no terminal");
    expect(terminal.paid).toEqual([]);
  });

  it("blocks when the input ends, and for every request after", async () => {
    const { refund, until, input } = atTerminal();
    const results = Promise.all([refund(), refund({ amount: 2 })]);
    await until(QUESTION);
    input.end();
    expect((await results).map(({ status }) => status)).toEqual(["blocked", "blocked"]);
  });

  it("asks one at a time, and drops what was typed ahead", async () => {
    const { refund, answer, input, paid } = atTerminal();
    input.write("y\ry");
    const results = Promise.all([1, 2, 3].map((amount) => refund({ amount })));
    expect(await answer("")).not.toContain("amount: 2");
    await answer("n");
    expect(await answer("y\ry\ry")).toContain("amount: 2");
    expect(await answer("n")).toContain("amount: 3");
    expect((await results).map(({ status }) => status)).toEqual(["rejected", "completed", "rejected"]);
    expect(paid).toEqual([{ amount: 2 }]);
  });

  it("doesn't give a late yes to the next request", async () => {
    const { refund, answer, paid } = atTerminal();
    const results = Promise.all([refund({ brief: true }), refund({ amount: 2 })]);
    expect(await answer("y", "Press Enter")).toContain("expired");
    await answer("n");
    expect((await results).map(({ status }) => status)).toEqual(["expired", "rejected"]);
    expect(paid).toEqual([]);
  });

  it("checks an edit, shows it, and asks again", async () => {
    const { refund, answer, paid } = atTerminal();
    const result = refund({ to: "card" });
    await answer("e amount=5");
    expect(await answer('e {"amount": 5000}')).toContain("An edit is a JSON object");
    expect(await answer("e")).toMatch(/Over the ceiling[^]*unchanged:\n {4}amount: 50\n/);
    await answer('{"amount": 5}', "as JSON: ");
    expect(await answer("y")).toMatch(/as edited:\n {4}amount: 5\n {4}to: "card"/);
    await result;
    expect(paid).toEqual([{ amount: 5, to: "card" }]);
  });

  it("shows all of the arguments, and nothing in them can drive the terminal", async () => {
    const { refund, until } = atTerminal();
    const note = `\u001b[2J\r\u009b\u202e\u200b\u{e0041}\u2028é退${" ".repeat(90)}${"x".repeat(5000)}!`;
    void refund({ note, "a\nb": 1 });
    const shown = await until('"a\\nb": 1');
    expect(shown).toContain(String.raw`"\u001b[2J\r\u009b\u202e\u200b\udb40\udc41\u2028` + "é退⟨90 spaces⟩x");
    expect(shown).toContain(`${"x".repeat(5000)}!"`);
    expect(shown.replaceAll("\n", "")).not.toMatch(/\p{C}/u);
  });

  it("doesn't stand in for two people", async () => {
    expect((await atTerminal().refund({ amount: 600 })).error?.message).toContain("several people");
  });
});

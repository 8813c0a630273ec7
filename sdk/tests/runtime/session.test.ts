import { describe, expect, it, onTestFinished, vi } from "vitest";
import { AuditService, OutcomeUnknown, ReviewService } from "../../src/index.ts";
import { eventsIn, localAgent, scratchPath } from "./support.ts";

const PAWPRINT = "id: travel\nboundaries: { auto: [book, note], ask_first: [pay] }";
const OOPS = new Error("Oops");

function deferred() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

function travel({ run = () => {}, undo = () => {}, review = undefined } = {}) {
  const path = scratchPath("audit.jsonl");
  const log = [];
  const skill = {
    run: async (args) => (await run(args), log.push(`do ${args.id}`), `ticket ${args.id}`),
    undo: async (args, ...rest) => (await undo(args, ...rest), log.push(`undo ${args.id}`)),
  };
  const { pawly } = localAgent({
    pawprint: PAWPRINT,
    skills: { book: skill, pay: skill, note: () => {} },
    audit: AuditService.local(path),
    review: review && ReviewService.callback(review),
  });
  const call = (capability) => (id, options) => pawly.execute({ capability, args: { id }, ...options });
  /** Throws after `work`, and resolves to what the rollback did. */
  const failing = async (work, options = {}) => {
    let entries;
    const session = pawly.session(
      async () => {
        await work();
        throw OOPS;
      },
      { ...options, onRollback: (given) => (entries = given) },
    );
    await expect(session).rejects.toBe(OOPS);
    return entries.map(({ status }) => status);
  };
  return { pawly, log, failing, book: call("book"), pay: call("pay"), events: () => eventsIn(path) };
}

describe("a session", () => {
  it("keeps what it did when it ends well", async () => {
    const { pawly, book, log } = travel();
    expect(await pawly.session(async () => (await book(1)).result)).toBe("ticket 1");
    expect(log).toEqual(["do 1"]);
  });

  it("undoes what completed, last first, past a failure, and records each without secrets", async () => {
    const { pawly, book, log, failing, events } = travel({
      run: ({ id }) => id === 4 && Promise.reject(new Error("Sold out")),
      undo: ({ id, password }) => id === 2 && Promise.reject(new Error(`No refund for ${password}`)),
    });
    const statuses = await failing(async () => {
      await book(1);
      await book(2, { args: { id: 2, password: "hunter2hunter2" } });
      await pawly.execute({ capability: "note" });
      await book(3);
      await book(4);
    });
    expect(statuses).toEqual(["undone", "no_undo", "undo_failed", "undone"]);
    expect(log).toEqual(["do 1", "do 2", "do 3", "undo 3", "undo 1"]);
    const undos = events().filter(({ data }) => data.undo);
    expect(undos.map(({ type, version }) => `${version} ${type}`).join()).toBe(
      "3 undo_started,4 undone,3 undo_started,4 undo_failed,3 undo_started,4 undone",
    );
    expect(undos[3].data.undo.error.message).toBe("No refund for [secret:repeated]");
  });

  it("gives an undo the edited arguments, the context and the result, for a wrapper too", async () => {
    const undo = vi.fn();
    const { pawly, failing } = travel({ review: () => ({ approved: true, args: { id: 9 } }) });
    const pay = pawly.wrap("pay", (args) => `paid ${args.id++}`, { undo });
    await failing(() => pay({ id: 1 }), { context: { trip: "Oslo" } });
    expect(undo.mock.calls).toEqual([
      [{ id: 9 }, { trip: "Oslo" }, { actionId: expect.any(String), result: "paid 9" }],
    ]);
  });

  it("waits for a call in flight, and refuses one that comes after the throw", async () => {
    const [started, slow] = [deferred(), deferred()];
    const { book, log, failing } = travel({ run: () => (started.resolve(), slow.promise) });
    let later;
    const statuses = await failing(async () => {
      later = book(1).then(() => book(2));
      await started.promise;
      setImmediate(slow.resolve);
    });
    expect([statuses, log]).toEqual([["undone"], ["do 1", "undo 1"]]);
    expect(await later).toMatchObject({ status: "blocked", error: { code: "session_rolled_back" } });
  });

  it("withdraws what is in review, so that a later yes runs nothing", async () => {
    const [asked, answer] = [deferred(), deferred()];
    const { pawly, pay, log, failing } = travel({ review: () => (asked.resolve(), answer.promise) });
    let waiting, left;
    const statuses = await failing(async () => {
      waiting = pay(1);
      left = await pay(2, { waitMs: 0 });
      await asked.promise;
    });
    answer.resolve(true);
    expect(statuses).toEqual(["cancelled", "cancelled"]);
    expect([(await waiting).status, (await pawly.resume(left.actionId)).status]).toEqual(statuses);
    expect(log).toEqual([]);
  });

  it.each(["book", "pay"])(
    "gives back a start of %s that was being recorded at the throw",
    async (capability) => {
      const [recording, recorded] = [deferred(), deferred()];
      const run = vi.fn();
      const { pawly } = localAgent({
        pawprint: PAWPRINT,
        skills: { book: run, pay: run },
        review: ReviewService.callback(() => true),
        audit: AuditService.custom(({ type }) =>
          type === "started" ? (recording.resolve(), recorded.promise) : undefined,
        ),
      });
      let call;
      const session = pawly.session(async () => {
        call = pawly.execute({ capability });
        await recording.promise;
        setImmediate(recorded.resolve);
        throw OOPS;
      });
      await expect(session).rejects.toBe(OOPS);
      const { error, actionId } = await call;
      expect(error.code).toBe("session_rolled_back");
      expect((await pawly.resume(actionId)).status).toBe(capability === "pay" ? "cancelled" : "blocked");
      expect(run).not.toHaveBeenCalled();
    },
  );

  it("leaves a copy alone, and gives no copy of what it undid", async () => {
    const { book, log, failing } = travel();
    await book(1, { idempotencyKey: "a" });
    await failing(async () => {
      expect((await book(1, { idempotencyKey: "a" })).actionReceipt.copy).toBe(true);
      await book(2, { idempotencyKey: "b" });
    });
    expect((await book(2, { idempotencyKey: "b" })).error.code).toBe("rolled_back");
    expect(log).toEqual(["do 1", "do 2", "undo 2"]);
  });

  it("leaves what is in doubt, until it turns out to have completed", async () => {
    const slow = deferred();
    const run = ({ id }) => (id === 1 ? Promise.reject(new OutcomeUnknown("Lost")) : slow.promise);
    const { book, log, failing, events } = travel({ run });
    const statuses = await failing(() =>
      Promise.all([book(1), book(2, { constraints: { timeout_seconds: 0.001 } })]),
    );
    expect([statuses, log]).toEqual([["in_doubt", "in_doubt"], []]);
    slow.resolve();
    await expect.poll(() => events().at(-1).type).toBe("undone");
    expect(log).toEqual(["do 2", "undo 2"]);
  });

  it("takes back an inner session that ended well, and nothing twice", async () => {
    const { pawly, book, log, failing } = travel();
    await failing(async () => {
      await book(1);
      await pawly.session(() => book(2));
      await failing(() => book(3));
      await book(4);
    });
    expect(log.join()).toBe("do 1,do 2,do 3,undo 3,do 4,undo 4,undo 2,undo 1");
  });

  it("keeps out of a session that runs beside it, even for the same call", async () => {
    const { pawly, pay, log, failing } = travel({ review: () => true });
    const [, kept] = await Promise.all([failing(() => pay(1)), pawly.session(() => pay(1))]);
    expect(kept.actionReceipt.copy).toBe(false);
    expect(log).toEqual(["do 1", "do 1", "undo 1"]);
  });

  it("lets an undo make guarded calls, which stay done", async () => {
    const { book, log, failing } = travel({ undo: () => book("refund") });
    await failing(() => failing(() => book(1)));
    expect(log).toEqual(["do 1", "do refund", "undo 1"]);
  });

  it("records every undo of a long session", async () => {
    const { book, failing, events } = travel();
    await failing(async () => {
      for (let id = 0; id < 300; id++) await book(id);
    });
    expect(events().filter(({ type, version }) => type === "undone" && version === 4)).toHaveLength(300);
  });

  it("warns of a failed undo that nobody asked to hear of", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { pawly, book } = travel({ undo: () => Promise.reject(new Error("Too late")) });
    await expect(pawly.session(() => book(1).then(() => Promise.reject(OOPS)))).rejects.toBe(OOPS);
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/book .*Too late/), "PawlyWarning"]]);
  });
});

// The fault run: short here, and as long as `npm run faults` asks.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { check, tally } from "../faults/checker.ts";
import { canFillDisks } from "../faults/faults.ts";
import { postgresPrograms } from "../faults/own-postgres.ts";
import { faultRun, type Run } from "../faults/run.ts";
import { bundle } from "../support/bundle.ts";
import { onPostgres } from "../support/storage.ts";

const byHand = process.env.FAULT_PLAN && JSON.parse(process.env.FAULT_PLAN);
const plan = byHand || { seed: 1, actions: 400, databases: [onPostgres ? "postgres" : "embedded"] };

let cleanRun: Run;

test.for(plan.databases)(
  `with seed ${plan.seed}, no promise is broken under faults on the %s database`,
  { timeout: byHand ? 0 : 300_000 },
  async (database, { skip, annotate }) => {
    skip(
      database === "postgres" && !postgresPrograms,
      "PostgreSQL's programs are not in /usr/lib/postgresql",
    );
    if (!canFillDisks) await annotate("No disk fills in this run, since prlimit is missing.");
    const run = await faultRun({ ...plan, database, onFault: byHand ? console.log : undefined });
    if (byHand) console.table(tally(run));
    expect(await check(run)).toEqual([]);
    cleanRun = run;
  },
);

describe.skipIf(byHand || onPostgres)("the checker", () => {
  test("names the double runs of a console that gives one claim to every caller", async () => {
    const breakClaim = ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replace("started && action.claim?.token === token", "started"),
    });
    await bundle({ "broken-console": "tests/support/console-process.ts" }, [
      { name: "break the claim", setup: (build) => build.onLoad({ filter: /obey\.ts$/ }, breakClaim) },
    ]);
    const script = "dist/tests/broken-console.js";
    const run = await faultRun({ seed: 1, actions: 60, faults: 0, database: "embedded", script });
    expect(await check(run)).toContainEqual(expect.stringMatching(/^at most once: act_\w+ ran 2 times$/));
  });

  /** Something that ran once it was approved, with an edit. */
  const edited = ({ effects, calls }: Run) =>
    effects.find(({ args }) => args.amount !== calls[args.call].args.amount)!;
  const ran = ({ effects }: Run, wanted: string) => effects.find(({ capability }) => capability === wanted)!;
  const drop = (run: Run, type: string, actionId?: string) =>
    (run.ledger = run.ledger.filter((line) => {
      const record = JSON.parse(line);
      return record.type !== type || (actionId && record.action_id !== actionId);
    }));

  test.for<[string, RegExp, (run: Run) => unknown]>([
    [
      "a key that ran as two actions",
      /^at most once: call \d+ ran as/,
      (run) => run.effects.push({ ...run.effects[0], actionId: "another" }),
    ],
    [
      "a run that no reviewer approved",
      /^only what was allowed: .* not approved/,
      (run) => (run.verdicts = run.verdicts.filter(({ actionId }) => actionId !== edited(run).actionId)),
    ],
    [
      "a run that one of two reviewers approved",
      /^only what was allowed: .* not approved/,
      (run) => run.verdicts.forEach((verdict) => (verdict.reviewer = "the same")),
    ],
    [
      "a run of what is never allowed",
      /^only what was allowed: .* ran delete_customer/,
      (run) => (ran(run, "send_note").capability = "delete_customer"),
    ],
    [
      "a run with no recorded start",
      /^only what was allowed: .* no recorded start/,
      (run) => drop(run, "started", ran(run, "send_note").actionId),
    ],
    ["other arguments than were approved", /^only what was allowed/, (run) => edited(run).args.customer++],
    ["an edit that was not recorded", /^the recorded arguments/, (run) => drop(run, "edited")],
    ["a limit that was passed", /^within limits/, (run) => (ran(run, "give_credit").args.amount = 101)],
    ["a lost rejection", /^acknowledged decisions: .* lacks the reject/, (run) => drop(run, "rejected")],
    [
      "a double click that counted twice",
      /^acknowledged decisions: .* two answers/,
      (run) => run.verdicts.push(...run.verdicts),
    ],
    ["a lost outcome", /^acknowledged outcomes: .* completed/, (run) => drop(run, "completed")],
    ["an outcome of nothing", /^true records: .* no skill gave/, (run) => (run.effects = [])],
    ["a gap among an action's events", /^true records: .* missing/, (run) => drop(run, "approved")],
    [
      "a call that ran though it was blocked",
      /^true records: .* and ran/,
      (run) => run.told.push({ actionId: ran(run, "send_note").actionId, status: "blocked" }),
    ],
    [
      "an approval that ran though its caller was told `blocked` in an outage",
      /^true records: .* and ran/,
      (run) =>
        run.told.push({ actionId: edited(run).actionId, status: "blocked", code: "console_unreachable" }),
    ],
    ["an action that never ended", /^recovery: .* still in_doubt/, (run) => drop(run, "settled")],
    ["a changed ledger", /^the ledger verifies: FAILED/, (run) => run.ledger.splice(5, 1)],
    ["a run with no reviews", /^enough .* no approvals run/, (run) => drop(run, "approved")],
    ["a fault that never hit", /^enough .* nothing was struck/, (run) => (run.faults[0].hit = false)],
  ])("finds %s", async ([, violation, spoil], { skip }) => {
    skip(!cleanRun, "It spoils the evidence of the fault run, which did not pass.");
    const run = structuredClone(cleanRun);
    spoil(run);
    expect(await check(run)).toContainEqual(expect.stringMatching(violation));
  });
});

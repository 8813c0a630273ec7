import { dirname, isAbsolute, join } from "node:path";
import { nameKey } from "../../core/policy/names.ts";
import { CommandError, defineCommand, EXIT } from "../support/command.ts";
import { Judge, WORDS } from "../support/judge.ts";
import { parseFile } from "../support/read-file.ts";
import { parseTestFile, type TestCase } from "../support/test-file.ts";

interface Result {
  file: string;
  line: number;
  name: string;
  passed: boolean;
  expected: string;
  actual: string;
  capability: string | null;
  /** How the decision differs from what was expected. */
  faults: string[];
  explanation: string[];
  notes: string[];
}

export const command = defineCommand({
  help: `Usage: pawly test <test file>... [--pawprint FILE] [--json]

Decides each call in a YAML file, and compares the decision with the expected one. Nothing runs.

  pawprint: worker.yaml
  tests:
    - { capability: issue_refund, args: { amount: 80 }, expect: ask }
    - { goal: delete the customer, routes_to: delete_customer, expect: deny }

"expect" is allow, ask, deny or no_match. A test may also have name, context, facts, constraints,
confidence, now, and reason (a reason code).

  --pawprint FILE  Use this Pawprint, in place of the one that the file names
  --json           Print the results as JSON

Exit code: 0 all passed, 1 a test failed, 2 a file is missing or not valid.`,
  options: { pawprint: { type: "string" } },
  positionals: [1, Infinity],
  run(files, { pawprint }) {
    const results = files.flatMap((file) => runFile(file, pawprint));
    const failed = results.filter(({ passed }) => !passed).length;
    const passed = results.length - failed;
    return {
      exitCode: failed > 0 ? EXIT.failed : EXIT.ok,
      json: { ok: failed === 0, passed, failed, results },
      lines: [...results.flatMap(describe), "", `${passed} passed, ${failed} failed.`],
    };
  },
});

function runFile(file: string, override: string | undefined): Result[] {
  const { pawprint, tests } = parseFile(file, parseTestFile);
  const path = override ?? (pawprint && (isAbsolute(pawprint) ? pawprint : join(dirname(file), pawprint)));
  if (!path)
    throw new CommandError("usage", `${file} names no Pawprint. Add "pawprint:" to it, or pass --pawprint.`);
  const judge = new Judge(path);
  return tests.map((test) => runTest(judge, file, test));
}

function runTest(judge: Judge, file: string, test: TestCase): Result {
  const { goal, args, context, facts, constraints, confidence, now, expect, routes_to, reason } = test;
  const named = test.capability?.text;
  const verdict = judge.decide({
    capability: named,
    objective: goal,
    args,
    context,
    facts,
    constraints,
    confidence,
    at: now,
  });
  const { capability, reason_codes, notes } = verdict;
  const actual = WORDS[verdict.decision];

  const faults: string[] = [];
  if (actual !== expect) faults.push(`expected ${expect}, got ${actual}`);
  if (routes_to && nameKey(routes_to.text) !== nameKey(capability ?? "")) {
    faults.push(`expected the goal to go to ${routes_to.text}, got ${capability ?? "none"}`);
  }
  if (reason && !reason_codes.includes(reason)) {
    faults.push(`expected the reason ${reason}, got ${reason_codes.join(", ")}`);
  }
  return {
    file,
    line: test.at.line,
    name: test.name ?? `${named ?? goal}: ${expect}`,
    passed: faults.length === 0,
    expected: expect,
    actual,
    capability,
    faults,
    explanation: judge.explain(verdict),
    notes,
  };
}

function describe({ file, line, name, passed, faults, explanation, notes }: Result): string[] {
  const details = [...(passed ? [] : [...faults, ...explanation]), ...notes.map((note) => `note: ${note}`)];
  return [
    passed ? `ok    ${name}` : `FAIL  ${name} (${file}:${line})`,
    ...details.map((each) => `      ${each}`),
  ];
}

import { isJsonObject, type JsonObject } from "../../core/json.ts";
import { PawprintError, problemAt, ValueError, type Problem } from "../../core/pawprint/errors.ts";
import {
  isEmpty,
  listOf,
  mismatch,
  record,
  tryRead,
  type Notes,
  type Shape,
  type ValueOf,
} from "../../core/pawprint/shape.ts";
import { readTree } from "../../core/pawprint/tree.ts";
import { anyJson, choice, name, number, prose, text } from "../../core/pawprint/values.ts";
import { snapshot } from "../../core/protocol/snapshot.ts";
import { messageOf } from "../../core/refusal.ts";
import { parseTime, TIME_FORM, WORDS } from "./judge.ts";

const fields: Shape<JsonObject> = {
  schema: { type: "object" },
  read(node, label, notes) {
    const value = isEmpty(node) ? {} : anyJson().read(node, label, notes);
    if (!isJsonObject(value)) throw mismatch(node, label, "a map", "Write it as { name: value }.");
    try {
      return snapshot(value, label);
    } catch (error) {
      throw new ValueError(messageOf(error));
    }
  },
};

const time: Shape<number> = {
  schema: { type: "string" },
  read(node, label) {
    const at = node.kind === "scalar" ? parseTime(node.text) : undefined;
    if (at === undefined) throw mismatch(node, label, TIME_FORM);
    return at;
  },
};

const testCase = record(
  {
    name: prose(),
    capability: name({ wildcards: false }),
    goal: text(),
    args: fields,
    context: fields,
    facts: fields,
    constraints: fields,
    confidence: number(),
    now: time,
    expect: choice(Object.values(WORDS), { ...WORDS, auto: "allow", ask_first: "ask", never: "deny" }),
    routes_to: name({ wildcards: false }),
    reason: text(),
  },
  { required: ["expect"] },
);

/** Keys that start with `x-` are a place for anchors. */
const testFile = record({ pawprint: text(), tests: listOf(testCase) }, { ignored: /^x-/ });

export type TestCase = ValueOf<typeof testCase>;

/** Throws a PawprintError for anything that could let the file pass while it tests less than it seems to. */
export function parseTestFile(source: string): { pawprint?: string; tests: TestCase[] } {
  const notes: Notes = { problems: [], inert: [] };
  const file = tryRead(testFile, readTree(source, "test file", 'one item under "tests"'), "test file", notes);
  if (!file || notes.problems.length > 0) throw new PawprintError(notes.problems);

  const { pawprint, tests = [] } = file;
  const problems = tests.flatMap(conflictsOf);
  if (tests.length === 0)
    problems.push(problemAt(file.at, "The file has no tests.", 'Add one under "tests".'));
  if (problems.length > 0) throw new PawprintError(problems);
  return { pawprint, tests };
}

function conflictsOf({ at, capability, goal, confidence = 1, expect, routes_to }: TestCase): Problem[] {
  const faults = [
    !capability && !goal && 'This test has neither a "capability" nor a "goal".',
    capability && routes_to && '"routes_to" is for a test that has a goal and no "capability".',
    capability && expect === "no_match" && '"no_match" is for a test that has a goal and no "capability".',
    confidence > 1 && '"confidence" must be from 0 to 1.',
  ];
  return faults.flatMap((message) => (message ? [problemAt(at, message)] : []));
}

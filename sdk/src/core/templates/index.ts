import { codingTemplate, codingTests } from "./coding.ts";
import { operationsTemplate, operationsTests } from "./operations.ts";
import { supportTemplate, supportTests } from "./support.ts";

/** A Pawprint to start from, in `pawly init` and in the console's editor. */
export interface Template {
  name: string;
  summary: string;
  source(id: string): string;
  /** The items of a test file's `tests`, which the source passes. */
  tests: string;
}

export const TEMPLATES: readonly Template[] = [
  {
    name: "support",
    summary: "Looks up orders and makes small refunds. Larger ones need a person.",
    source: supportTemplate,
    tests: supportTests,
  },
  {
    name: "coding",
    summary: "Reads, edits and tests in its project. Anything that is hard to undo needs a person.",
    source: codingTemplate,
    tests: codingTests,
  },
  {
    name: "operations",
    summary: "Restarts, scales and deploys in staging. Production needs a person.",
    source: operationsTemplate,
    tests: operationsTests,
  },
];

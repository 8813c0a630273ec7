import type { Call } from "../call.ts";
import { riskOfName, stricter, type NameRisk } from "../classify/verbs.ts";
import type { JsonObject } from "../json.ts";
import { DAY_MS } from "../pawprint/duration.ts";
import type { Capability, Pawprint } from "../pawprint/pawprint.ts";
import { Boundaries } from "./boundaries.ts";
import { judgeCaller, type Subject } from "./caller-checks.ts";
import type { Charge, Decision, Usage } from "./decision.ts";
import { DecisionMemo, Findings } from "./findings.ts";
import type { InputCheck } from "./input-schema.ts";
import { chargesOf, gaugesOf, judgeMeter, type Gauge } from "./limits.ts";
import { metersOf, type Meter } from "./meters.ts";
import { nameKey } from "./names.ts";
import { handlingOf, ProtectionCheck, type Handling } from "./protection.ts";
import type { Rulebook } from "./rulebook.ts";
import { Scope } from "./scope.ts";

const DEFAULT_EXPIRY_MS = DAY_MS;

/** One Pawprint's checks for one capability. */
interface Section {
  book: Rulebook;
  pawprint: Pawprint;
  declared: Capability | undefined;
  input: InputCheck | undefined;
  boundaries: Boundaries;
  protection: ProtectionCheck;
  meters: Meter[];
}

export function isRefund(capability: string): boolean {
  return nameKey(capability).includes("refund");
}

/** Everything that applies to one capability, worked out once, so a call costs the same at any number of rules. */
export class Plan {
  readonly handling: Handling;
  readonly meters: Meter[];
  readonly isMetered: boolean;
  readonly isReadOnly: boolean;
  readonly #isNameless: boolean;
  readonly #sections: Section[];
  readonly #name: NameRisk;
  readonly #subject: Subject;
  readonly #memo: DecisionMemo;

  constructor(books: readonly Rulebook[], capability: string, agentRefunds: boolean) {
    const sections = books.map((book) => sectionOf(book, capability));
    this.#sections = sections;
    this.#isNameless = nameKey(capability) === "";
    this.meters = sections.flatMap(({ meters }) => meters);
    // `deletecustomer` is as risky as the declared `delete_customer` that it stands for.
    this.#name = [capability, ...sections.flatMap(({ declared }) => declared?.name ?? [])]
      .map(riskOfName)
      .reduce((a, b) => ({
        ...(stricter(a.level, b.level) === a.level ? a : b),
        floor: stricter(a.floor, b.floor),
      }));
    this.#memo = new DecisionMemo(capability);
    this.#subject = {
      costs: sections.flatMap(({ book, declared }) =>
        declared?.cost ? [book.expression(declared.cost, "amount")] : [],
      ),
      isRefund: isRefund(capability),
      agentRefunds,
    };
    this.handling = handlingOf(sections);
    this.isMetered = this.meters.length > 0;
    this.isReadOnly = sections.every(({ declared }) => declared?.readOnly);
  }

  decide(call: Call, now: number, usage: Usage | undefined): Decision {
    const scope = new Scope(call, now, this.#name);
    const findings = new Findings();
    if (this.#isNameless) {
      const message = "It names no capability.";
      findings.add({ code: "capability_mismatch", effect: "deny", message, key: "no_capability" });
      return this.#memo.decisionFor(findings, scope.level);
    }

    judgeCaller(call, scope, this.#subject, findings);
    const callerAsks = findings.asksSince(0);
    for (const section of this.#sections) {
      const from = findings.reasons.length;
      const entryExpiry = judgeSection(section, scope, usage, findings);
      // An entry's own expiry replaces its Pawprint's. The built-in one only counts for a Pawprint that asks.
      const builtIn = callerAsks || findings.asksSince(from) ? DEFAULT_EXPIRY_MS : Infinity;
      const expiry =
        entryExpiry < Infinity ? entryExpiry : (section.pawprint.review.expiresAfterMs ?? builtIn);
      findings.expiresAfterMs = Math.min(findings.expiresAfterMs, expiry);
    }
    return this.#memo.decisionFor(findings, scope.level);
  }

  charges(call: Call, now: number): Charge[] {
    return chargesOf(this.meters, new Scope(call, now, this.#name));
  }

  gauges(call: Call, now: number): Gauge[] {
    return gaugesOf(this.meters, new Scope(call, now, this.#name));
  }

  get isAlwaysForbidden(): boolean {
    return this.#isNameless || this.#sections.some(({ boundaries }) => boundaries.forbidAll);
  }

  /** An edit must fit all of them. */
  get inputSchemas(): JsonObject[] {
    return this.#sections.flatMap(({ declared }) => (declared?.input ? [declared.input] : []));
  }

  checkArguments(args: JsonObject): string | undefined {
    for (const { input } of this.#sections) {
      const fault = input?.(args);
      if (fault) return describeFault(fault);
    }
    return undefined;
  }
}

function sectionOf(book: Rulebook, capability: string): Section {
  const coverage = book.coverage(capability);
  const { declared } = coverage;
  return {
    book,
    pawprint: book.pawprint,
    declared,
    input: declared && book.inputCheck(declared),
    boundaries: new Boundaries(book, coverage, capability),
    protection: new ProtectionCheck(book, declared),
    meters: metersOf(book, coverage),
  };
}

/** Returns the shortest expiry that a matching entry sets. */
function judgeSection(section: Section, scope: Scope, usage: Usage | undefined, findings: Findings): number {
  const fault = section.input?.(scope.args, scope.secrets);
  if (fault) {
    findings.add({
      code: "invalid_arguments",
      effect: "deny",
      message: describeFault(fault),
      key: "invalid_arguments",
      origin: section.book.origin,
      line: section.declared?.line,
      entry: `input: ${section.declared?.name}`,
    });
  }
  const expiry = section.boundaries.judge(scope, findings);
  section.protection.judge(scope, findings);
  for (const meter of section.meters) judgeMeter(meter, scope, usage, findings);
  return expiry;
}

function describeFault(fault: string): string {
  return `The arguments don't fit the input schema: ${fault}.`;
}

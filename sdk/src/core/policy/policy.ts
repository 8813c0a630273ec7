import type { Call } from "../call.ts";
import type { JsonObject } from "../json.ts";
import type { Pawprint } from "../pawprint/pawprint.ts";
import type { Route } from "../routing/router.ts";
import { boundedCache } from "../text/memo.ts";
import { routesOf, skillCardsOf, type SkillCard } from "./catalog.ts";
import type { Charge, Decision, Usage } from "./decision.ts";
import { Findings, toDecision } from "./findings.ts";
import type { Gauge } from "./limits.ts";
import { everyMeterOf, type Meter } from "./meters.ts";
import { isRefund, Plan } from "./plan.ts";
import type { Handling } from "./protection.ts";
import { Rulebook } from "./rulebook.ts";
import { parseLink, parseTemplate, renderLink, renderTitle } from "./template.ts";

export type { Handling };

/** How many names to keep plans for, besides those that the Pawprints spell out. */
const SPARE_PLANS = 1000;
const NO_CHARGES: readonly Charge[] = Object.freeze([]);

/** The compiled evaluator. Given two Pawprints it evaluates each, and the stricter decision stands. */
export class Policy {
  /** Every name that a goal can land on, forbidden ones included. */
  readonly routes: readonly Route[];
  /** The Pawprints' own `redact_keys`, without the built-in list. */
  readonly redactKeys: readonly string[];
  /** Whether any limit, budget or daily cap needs use to be stored. */
  readonly hasLimits: boolean;
  readonly #books: Rulebook[] = [];
  readonly #planFor: (capability: string) => Plan;

  /** A backtest brings its own kind of `Book`, for calls that it sees only in part. */
  constructor({ file, published }: { file?: Pawprint; published?: Pawprint }, Book = Rulebook) {
    if (file) this.#books.push(new Book(file, "file"));
    if (published) this.#books.push(new Book(published, "published"));
    if (this.#books.length === 0)
      throw new TypeError("A Policy needs a Pawprint: pass file, published or both.");

    const pawprints = this.#books.map(({ pawprint }) => pawprint);
    this.routes = routesOf(pawprints);
    this.redactKeys = [...new Set(pawprints.flatMap(({ redactKeys }) => redactKeys))];
    this.hasLimits = pawprints.some(hasLimits);
    const agentRefunds = this.routes.some(({ name }) => isRefund(name));
    this.#planFor = boundedCache(
      this.routes.length + SPARE_PLANS,
      (name) => new Plan(this.#books, name, agentRefunds),
    );
  }

  /** Never throws: an error on the way is a refusal. The result may be shared between calls, and frozen. */
  decide(call: Call, now: number, usage?: Usage): Decision {
    try {
      return this.#planFor(call.capability).decide(call, now, usage);
    } catch (error) {
      const findings = new Findings();
      const message = `No decision could be made: ${error instanceof Error ? error.message : "unknown error"}.`;
      findings.add({ code: "policy_error", effect: "deny", message, key: "policy_error" });
      return toDecision(findings, "", "destructive");
    }
  }

  /** What the call uses when it starts. */
  charges(call: Call, now: number): readonly Charge[] {
    if (!this.hasLimits) return NO_CHARGES;
    const plan = this.#planFor(call.capability);
    return plan.isMetered ? plan.charges(call, now) : NO_CHARGES;
  }

  /** The limits that the call touches. */
  gauges(call: Call, now: number): Gauge[] {
    return this.#planFor(call.capability).gauges(call, now);
  }

  /** The limits that cover the capability, in the order of their charges. */
  meters(capability: string): readonly Meter[] {
    return this.#planFor(capability).meters;
  }

  everyMeter(): Meter[] {
    return this.#books.flatMap(everyMeterOf);
  }

  /** The file's, then the published Pawprint's. */
  inputSchemas(capability: string): JsonObject[] {
    return this.#planFor(capability).inputSchemas;
  }

  /** The schema check alone. Its message never quotes a value, so it is safe on unmasked arguments. */
  checkArguments(capability: string, args: JsonObject): string | undefined {
    return this.#planFor(capability).checkArguments(args);
  }

  /** Whether every Pawprint declares the capability `read_only`, and nothing counts its use. */
  isLocallyDecidable(capability: string): boolean {
    const plan = this.#planFor(capability);
    return plan.isReadOnly && !plan.isMetered;
  }

  isAlwaysForbidden(capability: string): boolean {
    return this.#planFor(capability).isAlwaysForbidden;
  }

  handling(capability: string): Handling {
    return this.#planFor(capability).handling;
  }

  hasHeadline(capability: string): boolean {
    return this.#books.some((book) => {
      const declared = book.declared(capability);
      return declared?.title ?? declared?.link;
    });
  }

  /** The rendered `title` and `link`. The published Pawprint's come first, since an agent can't write those. */
  headline(call: Call): { title?: string; link?: string } {
    const declared = this.#books.map((book) => book.declared(call.capability));
    const title = declared.findLast((each) => each?.title)?.title;
    const link = declared.findLast((each) => each?.link)?.link;
    const url = link && renderLink(parseLink(link.text), call);
    return {
      ...(title && { title: renderTitle(parseTemplate(title.text), call) }),
      ...(url && { link: url }),
    };
  }

  skillCards(): SkillCard[] {
    return skillCardsOf(this.#books.map(({ pawprint }) => pawprint));
  }
}

function hasLimits({ limits, budgets, skill, capabilities }: Pawprint): boolean {
  const skills = [skill, ...capabilities.map((capability) => capability.skill)];
  return (
    limits.length + budgets.length > 0 || skills.some((each) => each?.maxCallsPerUserPerDay !== undefined)
  );
}

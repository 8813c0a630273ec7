import type { Alert } from "../call.ts";
import type { RiskLevel } from "../classify/verbs.ts";
import type { Decision, Effect, Reason } from "./decision.ts";

export const STRICTNESS: Record<Effect, number> = { allow: 0, require_approval: 1, deny: 2 };

/** By the call's risk level, then by the strictness of the decision. */
const RISK_SCORES: Record<RiskLevel, [number, number, number]> = {
  safe: [0.1, 0.4, 0.7],
  cautious: [0.3, 0.6, 0.85],
  destructive: [0.7, 0.85, 1],
};

/** What the checks have found out about one call. */
export class Findings {
  readonly reasons: Reason[] = [];
  alerts: Alert[] | undefined = undefined;
  expiresAfterMs = Infinity;
  /** True while every reason is one that was made ahead of the call, so the decision can be reused. */
  isReusable = true;

  addPrepared(reason: Reason): void {
    this.reasons.push(reason);
  }

  add(reason: Reason): void {
    this.reasons.push(reason);
    this.isReusable = false;
  }

  alert(alert: Alert): void {
    if (!this.alerts?.some(({ message }) => message === alert.message)) (this.alerts ??= []).push(alert);
    this.isReusable = false;
  }

  /** Whether any reason from the index `from` on asks for review. */
  asksSince(from: number): boolean {
    for (let index = from; index < this.reasons.length; index++) {
      if (this.reasons[index]?.effect === "require_approval") return true;
    }
    return false;
  }
}

export function toDecision(findings: Findings, capability: string, level: RiskLevel): Decision {
  const reasons = findings.reasons.toSorted((a, b) => STRICTNESS[b.effect] - STRICTNESS[a.effect]);
  const decision = reasons[0]?.effect ?? "deny";
  // An `auto` entry that was overruled stays among the reasons, but is no code for the outcome.
  const coded = reasons.filter(
    ({ effect, code }) => decision === "allow" || effect !== "allow" || code === "simulate_requested",
  );
  const result: Decision = {
    decision,
    reasons,
    reason_codes: [...new Set(coded.map(({ code }) => code))],
    message: messageFor(decision, capability, reasons),
    risk_score: RISK_SCORES[level][STRICTNESS[decision]] ?? 1,
  };
  if (decision === "require_approval") result.expires_after_ms = findings.expiresAfterMs;
  if (findings.alerts) result.alerts = findings.alerts;
  return result;
}

/** What the reasons of one effect say, each once. */
export function whyOf(reasons: readonly Reason[], effect: Effect): string {
  return [
    ...new Set(reasons.filter((reason) => reason.effect === effect).map(({ message }) => message)),
  ].join(" ");
}

function messageFor(decision: Effect, capability: string, reasons: readonly Reason[]): string {
  if (decision === "allow") return `${capability} is allowed.`;
  const why = whyOf(reasons, decision);
  if (decision === "require_approval") {
    const lead = why.includes(" needs review") ? "" : `${capability} needs review. `;
    return `${lead}${why} Wait for a person's answer; don't send it again.`;
  }
  const next = reasons.every(({ effect, code }) => effect !== "deny" || code === "invalid_arguments")
    ? "Correct the arguments and try again."
    : "Don't repeat this call; tell the user why it was refused.";
  return `${capability || "The call"} was refused. ${why} ${next}`;
}

interface Branch {
  next?: Map<Reason, Branch>;
  decisions?: Partial<Record<RiskLevel, Decision>>;
}

const MAX_BRANCHES = 128;

/** One capability's frozen decisions, found again by the prepared reasons that led to them. */
export class DecisionMemo {
  readonly #capability: string;
  readonly #root: Branch = {};
  #branches = 0;

  constructor(capability: string) {
    this.#capability = capability;
  }

  decisionFor(findings: Findings, level: RiskLevel): Decision {
    const branch = findings.isReusable ? this.#branchFor(findings.reasons) : undefined;
    if (!branch) return toDecision(findings, this.#capability, level);
    return ((branch.decisions ??= {})[level] ??= freeze(toDecision(findings, this.#capability, level)));
  }

  #branchFor(reasons: readonly Reason[]): Branch | undefined {
    let branch = this.#root;
    for (const reason of reasons) {
      let next = branch.next?.get(reason);
      if (!next) {
        if (this.#branches >= MAX_BRANCHES) return undefined;
        this.#branches++;
        (branch.next ??= new Map()).set(reason, (next = {}));
      }
      branch = next;
    }
    return branch;
  }
}

function freeze(decision: Decision): Decision {
  Object.freeze(decision.reasons);
  Object.freeze(decision.reason_codes);
  return Object.freeze(decision);
}

import type { Capability, Pawprint } from "../pawprint/pawprint.ts";
import { findInjection } from "../shield/injection.ts";
import type { Reason } from "./decision.ts";
import type { Findings } from "./findings.ts";
import { formatPath } from "./paths.ts";
import type { Rulebook } from "./rulebook.ts";
import type { Scope } from "./scope.ts";

/** How a capability's arguments and results are treated on the way out. */
export interface Handling {
  maskPersonal: boolean;
  summariesOnly: boolean;
  secretInOutput: "mask" | "withhold_for_review" | "withhold";
}

/** The strictest handling that any of the Pawprints asks for. */
export function handlingOf(sources: { pawprint: Pawprint; declared: Capability | undefined }[]): Handling {
  const protections = sources.map(({ pawprint }) => pawprint.protection);
  const skills = sources.flatMap(({ pawprint, declared }) => [pawprint.skill, declared?.skill]);
  const isConfidential = protections.some(({ level }) => level === "confidential");
  const isProtected = protections.some(({ level }) => level === "protected");
  return Object.freeze({
    maskPersonal:
      isConfidential ||
      protections.some(({ level, assets }) => level !== "open" && assets.includes("customer_data")),
    summariesOnly:
      protections.some(({ handling }) => handling === "strict") ||
      skills.some((skill) => skill !== undefined && skill.level !== "open"),
    secretInOutput: isConfidential ? "withhold" : isProtected ? "withhold_for_review" : "mask",
  });
}

export function reviewsWrites({ protection: { level, assets, handling } }: Pawprint): boolean {
  const isGuarded = level === "protected" || level === "confidential" || handling !== "auto";
  return isGuarded && assets.includes("external_write");
}

/** The `protection` block of one Pawprint, prepared for one capability. */
export class ProtectionCheck {
  readonly #source: Pick<Reason, "origin" | "line" | "entry">;
  readonly #blocksSecrets: boolean;
  readonly #expectsSecrets: boolean;
  readonly #looksForInjection: boolean;
  readonly #write: Reason | undefined;

  constructor({ pawprint, origin }: Rulebook, declared: Capability | undefined) {
    const { level, at } = pawprint.protection;
    this.#source = { origin, ...(at && { line: at.line }), entry: `protection: ${level}` };
    this.#blocksSecrets = level === "confidential";
    this.#expectsSecrets = declared?.expectsSecrets ?? false;
    this.#looksForInjection = level !== "open";
    if (reviewsWrites(pawprint) && !declared?.readOnly) {
      this.#write = Object.freeze({
        code: "external_write",
        effect: "require_approval",
        message: "The call may change something outside, and such writes need review.",
        key: "external_write",
        ...this.#source,
      });
    }
  }

  judge(scope: Scope, findings: Findings): void {
    if (this.#write && scope.level !== "safe") findings.addPrepared(this.#write);
    if (scope.secrets && !this.#expectsSecrets) this.#judgeSecrets(scope.secrets, findings);

    const injection = this.#looksForInjection ? findInjection(scope.args) : undefined;
    if (!injection) return;
    const field = formatPath(["args", ...injection.path]);
    findings.add({
      code: "injection_suspected",
      effect: "require_approval",
      message: `${field} holds text that reads like an attempt to override the agent's instructions.`,
      key: `injection:${field}`,
      ...this.#source,
    });
  }

  #judgeSecrets(secrets: NonNullable<Scope["secrets"]>, findings: Findings): void {
    const unexpected = secrets.filter(({ expected, path }) => !expected && path[0] === "args");
    if (unexpected.length === 0) return;
    const fields = [...new Set(unexpected.map(({ path }) => formatPath(path)))].sort().join(", ");
    findings.add({
      code: "secret_in_arguments",
      effect: this.#blocksSecrets ? "deny" : "require_approval",
      message: `There is a secret in ${fields}.`,
      key: `secret:${fields}`,
      ...this.#source,
    });
  }
}

import type { Pawprint } from "../../core/pawprint/pawprint.ts";
import {
  MAX_DESCRIPTION_LENGTH,
  MAX_REPORTED_SKILLS,
  type SkillListing,
  type SkillsReport,
  type SkillsReportAnswer,
} from "../../core/protocol/catalog.ts";
import { Refusal } from "../../core/refusal.ts";
import { Shield } from "../../core/shield/secrets.ts";
import type { CloudSettings } from "../cloud/options.ts";
import { Transport } from "../cloud/transport.ts";
import { sha256 } from "../crypto.ts";
import { uploadOf } from "../uploaded-file.ts";

/** The code of a report that arrived, but was not taken whole. */
export const SKIPPED = "skills_skipped";

/** Who speaks to the catalog. */
export interface Reporter {
  settings: CloudSettings;
  agent: string;
  /** Undefined for a managed agent. */
  pawprint: Pawprint | undefined;
}

export function fileOf({ pawprint }: Reporter): SkillsReport["file"] {
  return pawprint && uploadOf(pawprint);
}

/** With a hash of the whole, so that a change past the cut is still a change. */
function fitted(text: string): string {
  if (text.length <= MAX_DESCRIPTION_LENGTH) return text;
  const ending = `… (cut from a text with the SHA-256 ${sha256(text)})`;
  return text.slice(0, MAX_DESCRIPTION_LENGTH - ending.length) + ending;
}

/**
 * Adds these definitions to the project's catalog, or brings them up to date, with secrets in their texts
 * masked. Throws a Refusal if the console can't be reached, or once it has taken all but some.
 */
export async function reportSkills(reporter: Reporter, listings: readonly SkillListing[]): Promise<void> {
  const { settings, agent } = reporter;
  const shield = new Shield([]);
  const masked = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? fitted(shield.maskText(value)) : value;
  const transport = new Transport(settings, { background: false });
  const faults: string[] = [];
  try {
    for (let from = 0; from < listings.length; from += MAX_REPORTED_SKILLS) {
      const batch = JSON.stringify(listings.slice(from, from + MAX_REPORTED_SKILLS), masked);
      const report: SkillsReport = { agent, file: fileOf(reporter), skills: JSON.parse(batch) };
      const { skipped } = await transport.post<SkillsReportAnswer>(
        "/v1/agent/skills/report",
        JSON.stringify(report),
        { timeoutMs: settings.timeoutMs, expected: "skipped" },
      );
      faults.push(...skipped.map(({ name, reason }) => `${name}: ${reason}`));
    }
  } finally {
    transport.close();
  }
  if (faults.length > 0) throw new Refusal(SKIPPED, `The catalog left out ${faults.join(" ")}`);
}

import type { JsonObject } from "../json.ts";

export const MAX_SKILL_NAME_LENGTH = 128;
export const MAX_REPORTED_SKILLS = 1_000;
export const MAX_DESCRIPTION_LENGTH = 20_000;

/** What the catalog is told of a skill or a tool. It has no room for code. */
export interface SkillListing {
  name: string;
  description?: string;
  input_schema?: JsonObject;
  /** Where it comes from, in a few words: a file's name, an MCP server's. */
  source: string;
}

export interface SkillsReport {
  agent: string;
  /** The agent's own Pawprint, from which the catalog shows its boundaries. */
  file?: { hash: string; source: string };
  skills: SkillListing[];
}

export interface SkillsReportAnswer {
  /** The listings that were not taken. */
  skipped: { name: string; reason: string }[];
}

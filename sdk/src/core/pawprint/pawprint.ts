import type { Json, JsonObject } from "../json.ts";
import type { Position } from "./errors.ts";

/** Text as it was written, with its place: a name, a phrase, an expression or a template. */
export interface Written extends Position {
  text: string;
}

export type Boundary = "auto" | "ask_first" | "never";

export interface BoundaryEntry extends Position {
  boundary: Boundary;
  /** Names, which may hold `*`. */
  capabilities: Written[];
  when?: Written;
  reason?: string;
  approvals?: number;
  reviewers?: string;
  expiresAfterMs?: number;
}

export interface Skill extends Position {
  input?: JsonObject;
  output?: JsonObject;
  usageNotes?: string[];
  card?: Json;
  level: "open" | "protected" | "vault";
  maxCallsPerUserPerDay?: number;
}

export interface Capability extends Position {
  name: string;
  description?: string;
  readOnly: boolean;
  expectsSecrets: boolean;
  title?: Written;
  link?: Written;
  cost?: Written;
  /** The capability's own JSON Schema, or else its skill's. */
  input?: JsonObject;
  /** The capability's own `skill` block. The Pawprint's applies as well. */
  skill?: Skill;
}

export interface Limit extends Position {
  name: string;
  /** Left out when the limit covers every capability. */
  capabilities?: Written[];
  sum?: Written;
  per: Written[];
  max: number;
  windowMs?: number;
  then: "ask_first" | "never";
  countFailed: boolean;
}

export interface Budget extends Position {
  name: string;
  amount: number;
  unit?: string;
  enforcement?: string;
  hard: boolean;
  warnAtPercent: number[];
}

export type Asset =
  "customer_data" | "private_knowledge" | "internal_workflow" | "paid_api" | "external_write";

export interface Protection {
  level: "open" | "standard" | "protected" | "confidential";
  assets: Asset[];
  handling: "auto" | "cautious" | "strict";
  /** Left out when the file has no such block. */
  at?: Position;
}

/** A parsed Pawprint, with both dialects merged. It is plain data, so it can be cloned or sent as JSON. */
export interface Pawprint {
  id: string;
  name: string;
  description?: string;
  role?: string;
  style?: { tone?: string; format?: string };
  /** The text that it was parsed from. */
  source: string;
  /** The text that a console is sent instead, if the file has private skill fields. */
  uploadSource?: string;
  capabilities: Capability[];
  boundaries: BoundaryEntry[];
  default: Boundary;
  defaultLine?: number;
  handoff: { to?: string; when: Written[] };
  limits: Limit[];
  budgets: Budget[];
  review: { expiresAfterMs?: number; escalate?: { afterMs: number; to: string } };
  protection: Protection;
  skill?: Skill;
  redactKeys: string[];
  /** Settings that are accepted but change nothing, for lint to point out. */
  inert: Written[];
}

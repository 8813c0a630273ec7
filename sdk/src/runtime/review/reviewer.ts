import type { LiteralPlaceholder, MaskedSecret } from "../../core/call.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Reason } from "../../core/policy/decision.ts";

/** What a reviewer is shown. It is plain JSON, with secrets masked. */
export interface ReviewRequest {
  action_id: string;
  agent: string;
  capability: string;
  objective?: string;
  title?: string;
  link?: string;
  args: JsonObject;
  context: JsonObject;
  facts?: JsonObject;
  /** Where a secret was masked. The skill gets the real value. */
  secrets?: MaskedSecret[];
  /** The placeholders that the agent itself sent. The skill gets their text. */
  placeholders?: LiteralPlaceholder[];
  run_id?: string;
  on_behalf_of?: string;
  /** The reasons to ask that are still open, each with its line and, if named, its group of reviewers. */
  reasons: Reason[];
  risk_score: number;
  expires_at: string;
  /** Who has approved these arguments so far, where several people must. */
  approved_by: string[];
}

export interface ReviewTools {
  /** Aborts when the review expires or is cancelled. An answer after that is ignored. */
  signal: AbortSignal;
  /** Why this edit would be refused, or undefined if it would be taken. */
  checkEdit(args: JsonObject): string | undefined;
}

export interface ReviewAnswer {
  approved: boolean;
  note?: string;
  /** The top-level arguments to replace. */
  args?: JsonObject;
  /** Who answered. `approvals: 2` needs two different names. */
  reviewer?: string;
}

/** Answers requests under local policy. If it throws, the call is blocked. */
export interface LocalReviewer {
  review(request: ReviewRequest, tools: ReviewTools): ReviewAnswer | Promise<ReviewAnswer>;
}

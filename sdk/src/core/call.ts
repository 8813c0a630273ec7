import type { JsonObject } from "./json.ts";

/** Where a secret was replaced by a placeholder. */
export interface MaskedSecret {
  /** From the masked value's root; in a call it starts with the part: `["args", "headers", "authorization"]`. */
  path: (string | number)[];
  /** What the placeholder names: `password`, `stripe_key`. */
  kind: string;
  /** True where it is no reason to ask: in a named field, or in text that may well hold no secret. */
  expected: boolean;
}

/** A placeholder that the caller sent as text. It hides nothing, and the skill would get it as it is. */
export interface LiteralPlaceholder {
  /** The argument that holds it, as in `["args", "content"]`, or `["objective"]`. */
  path: (string | number)[];
  text: string;
}

/** What an agent asks to do, with its secrets already masked. */
export interface Call {
  /** Empty when no capability fits the goal. */
  capability: string;
  objective?: string;
  args: JsonObject;
  context: JsonObject;
  constraints: JsonObject;
  /** What the skill's `facts` function reported. */
  facts?: JsonObject;
  /** The caller's own confidence in this call, from 0 to 1. */
  confidence?: number;
  secrets?: MaskedSecret[];
  placeholders?: LiteralPlaceholder[];
}

/** Something the caller should know that did not stop the call. */
export interface Alert {
  level: "info" | "warning" | "error";
  code: string;
  message: string;
  /** What to do about it. */
  action?: string;
}

import { shortened } from "@/lib/platform/shortened.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import type { Receipt } from "./receipt.ts";

const MOST_CHARACTERS = 300;

function cut(text: string): string {
  return shortened(text, MOST_CHARACTERS);
}

function preview(value: Json): Json {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > MOST_CHARACTERS ? cut(text) : value;
}

/** A request as a row of a list, which is reread often: without the parts that can be a megabyte. */
export function briefOf(receipt: Receipt): Receipt {
  const firstArguments = Object.entries(receipt.args).slice(0, 3);
  return {
    ...receipt,
    args: Object.fromEntries(firstArguments.map(([name, value]) => [cut(name), preview(value)])),
    objective: receipt.objective && cut(receipt.objective),
    original_args: undefined,
    facts: undefined,
    context: {},
    constraints: {},
    secrets: [],
    placeholders: [],
    execution_envelope: null,
  };
}

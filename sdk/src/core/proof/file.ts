import type { Line as TextLine } from "../audit/lines.ts";
import { isJsonObject, parseJsonObject, type JsonObject } from "../json.ts";
import { orNothing } from "../or-nothing.ts";
import type { TreeHead } from "./merkle.ts";
import type { LedgerRecord } from "./record.ts";

// An export and a receipt's proof are both JSON Lines: a header, then a line for each record.

export const EXPORT_FORMAT = "pawly-ledger/1";
export const RECEIPT_FORMAT = "pawly-receipt/1";
export const ERASURES_FORMAT = "pawly-erasures/1";

interface Signed {
  public_key: string;
  checkpoint: string;
}

export interface ExportHeader extends Signed {
  format: typeof EXPORT_FORMAT;
}

export interface ReceiptHeader extends Signed {
  format: typeof RECEIPT_FORMAT;
  /** A signed note that lists the receipt's records. */
  contents: string;
  /** From the tree of an earlier size, if that was asked for. */
  consistency?: TreeHead & { proof: string[] };
}

/** Follows an export's last record if content was erased while the export was being written. */
export interface ErasuresHeader {
  format: typeof ERASURES_FORMAT;
  checkpoint: string;
  /** From the export's checkpoint to this one. */
  consistency: string[];
  records: number;
}

export interface ProvenRecord extends LedgerRecord {
  proof: string[];
}

export interface Line {
  /** From 1. */
  number: number;
  /** Undefined if it is not a JSON object. */
  value: JsonObject | undefined;
}

/** A file's lines as JSON objects, one at a time. */
export class Lines {
  readonly #texts: Iterator<TextLine>;
  /** That of the last line given. */
  number = 0;

  constructor(texts: Iterable<TextLine>) {
    this.#texts = texts[Symbol.iterator]();
  }

  next(): Line | undefined {
    const step = this.#texts.next();
    if (step.done) return undefined;
    return { number: (this.number = step.value.line), value: parseObject(step.value.text ?? "") };
  }

  find(isWanted: (line: Line) => boolean): Line | undefined {
    let line = this.next();
    while (line && !isWanted(line)) line = this.next();
    return line;
  }
}

function fieldsIn(json: string): number {
  return json.replace(/\\./g, "").replace(/"[^"]*"|[^":]+/g, "").length;
}

export function parseObject(text: string): JsonObject | undefined {
  const value = parseJsonObject(text);
  if (!value) return undefined;
  // Of a field that is given twice, another reader might take the one that was not checked.
  const again = orNothing(() => JSON.stringify(value)) ?? "";
  return again === text || fieldsIn(again) === fieldsIn(text) ? value : undefined;
}

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isTextOrNull: Check = (value) => value === null || isText(value);
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) > 0;

/** A field too many is refused, since nothing would vouch for it. */
function shape<Shape>(fields: Record<keyof Shape, Check>): (value: unknown) => value is Shape {
  const checks = Object.entries<Check>(fields);
  return (value): value is Shape =>
    isJsonObject(value) &&
    Object.keys(value).every((field) => Object.hasOwn(fields, field)) &&
    checks.every(([field, holds]) => holds(value[field]));
}

export const isExportHeader = shape<ExportHeader>({
  format: (format) => format === EXPORT_FORMAT,
  public_key: isText,
  checkpoint: isText,
});

const isConsistency = shape({ size: isCount, root: isText, proof: Array.isArray });

export const isReceiptHeader = shape<ReceiptHeader>({
  format: (format) => format === RECEIPT_FORMAT,
  public_key: isText,
  checkpoint: isText,
  contents: isText,
  consistency: (given) => given === undefined || isConsistency(given),
});

export const isErasuresHeader = shape<ErasuresHeader>({
  format: (format) => format === ERASURES_FORMAT,
  checkpoint: isText,
  consistency: Array.isArray,
  records: isCount,
});

const isRecord = shape<ProvenRecord>({
  seq: isCount,
  type: isText,
  source: isText,
  action_id: isTextOrNull,
  recorded_at: isText,
  content_hash: isText,
  salt: isTextOrNull,
  content: isTextOrNull,
  proof: Array.isArray,
});

export function recordOf({ value }: Line): ProvenRecord | undefined {
  return isRecord(value) ? value : undefined;
}

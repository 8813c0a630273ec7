import { isJsonObject, type JsonObject } from "../json.ts";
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
  consistency?: { size: number; proof: string[] };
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

/** A file's lines that are not blank, one at a time. */
export class Lines {
  readonly #texts: AsyncIterator<string>;
  /** That of the last line given. */
  number = 0;
  #read = 0;

  constructor(texts: AsyncIterable<string>) {
    this.#texts = texts[Symbol.asyncIterator]();
  }

  async next(): Promise<Line | undefined> {
    for (let step = await this.#texts.next(); !step.done; step = await this.#texts.next()) {
      this.#read++;
      // This takes a byte order mark too.
      const text = step.value.trim();
      if (text !== "") return { number: (this.number = this.#read), value: parseObject(text) };
    }
    return undefined;
  }

  async find(isWanted: (line: Line) => boolean): Promise<Line | undefined> {
    let line = await this.next();
    while (line && !isWanted(line)) line = await this.next();
    return line;
  }
}

export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

const RECORD_FIELDS = 9;
const isTextOrNull = (value: unknown): boolean => value === null || typeof value === "string";

/** A field too many is refused, since nothing would vouch for it. The leaf vouches for the types of the rest. */
export function recordOf({ value }: Line): ProvenRecord | undefined {
  const isRecord =
    value &&
    Object.keys(value).length === RECORD_FIELDS &&
    Number.isSafeInteger(value.seq) &&
    Array.isArray(value.proof) &&
    isTextOrNull(value.action_id) &&
    isTextOrNull(value.salt) &&
    isTextOrNull(value.content);
  return isRecord ? (value as unknown as ProvenRecord) : undefined;
}

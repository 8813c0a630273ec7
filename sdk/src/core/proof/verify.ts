import type { Action } from "../action/action.ts";
import type { Line as TextLine } from "../audit/lines.ts";
import { Refusal } from "../refusal.ts";
import { openCheckpoint, readContents, type Checkpoint } from "./checkpoint.ts";
import { Fault } from "./fault.ts";
import {
  EXPORT_FORMAT,
  isExportHeader,
  isReceiptHeader,
  Lines,
  RECEIPT_FORMAT,
  recordOf,
  type ExportHeader,
  type Line,
  type ReceiptHeader,
} from "./file.ts";
import { provesConsistency, provesInclusion } from "./merkle.ts";
import { isVerifierKey, openNote, type Crypto } from "./note.ts";
import { leafOf, type LedgerRecord } from "./record.ts";
import { replay } from "./replay.ts";
import { requireEnd, takeRecord } from "./take-record.ts";
import { verifyExport } from "./verify-export.ts";

/** What the checker got from somewhere other than the file. */
export interface Pins {
  key?: string;
  /** A signed note. */
  checkpoint?: string;
}

interface Signed {
  key: string;
  checkpoint: Checkpoint;
  /** The pinned checkpoint, which the file's history continues. */
  earlier?: Checkpoint;
}

export type Verified = Signed &
  ({ kind: "export"; erased: number } | { kind: "receipt"; action: Action; records: LedgerRecord[] });

type Header = ExportHeader | ReceiptHeader;

/**
 * Checks an export or a receipt's proof. Throws a Fault if it is not what was signed, and a Refusal if it can't be
 * checked. `read` is called again only to find the line of a fault that shows at the end.
 */
export function verifyFile(crypto: Crypto, read: () => Iterable<TextLine>, pins: Pins = {}): Verified {
  const lines = new Lines(read());
  try {
    const header = readHeader(lines);
    const signed = checkSignatures(crypto, header, pins, lines.number);
    if (header.format === RECEIPT_FORMAT) return verifyReceipt(crypto, lines, header, signed);
    const { erased, earlierRoot } = verifyExport(crypto, lines, signed, signed.earlier?.size);
    requireContinues(signed, (earlier) => earlier.root === earlierRoot);
    return { ...signed, kind: "export", erased };
  } catch (error) {
    if (error instanceof Fault && error.place.position !== undefined && error.place.line === undefined) {
      const { place } = error;
      place.line = new Lines(read()).find((line) => recordOf(line)?.seq === place.position)?.number;
    }
    throw error;
  }
}

function readHeader(lines: Lines): Header {
  const first = lines.next();
  const header = first?.value;
  if (isExportHeader(header) || isReceiptHeader(header)) return header;
  const isNamed = [EXPORT_FORMAT, RECEIPT_FORMAT].some((format) => format === first?.value?.format);
  const hasRecord = (line: Line | undefined): boolean => line !== undefined && recordOf(line) !== undefined;
  if (isNamed || hasRecord(first) || hasRecord(lines.next())) {
    throw new Fault("bad_header", "The header, which holds the checkpoint, is changed, moved or missing.", {
      line: first?.number,
    });
  }
  throw new Refusal(
    "invalid_file",
    "This is neither a ledger export nor a receipt's proof. Both come from the console; a local audit file is not signed.",
  );
}

function checkSignatures(crypto: Crypto, header: Header, pins: Pins, line: number): Signed {
  const key = header.public_key;
  if (pins.key !== undefined && pins.key !== key) {
    throw new Fault("wrong_key", `The file names the key ${key}, not the pinned one.`, { line });
  }
  const checkpoint = isVerifierKey(crypto.sha256, key) && openCheckpoint(crypto, header.checkpoint, key);
  if (!checkpoint) throw new Fault("bad_signature", "The checkpoint's signature does not hold.", { line });
  if (pins.checkpoint === undefined) return { key, checkpoint };

  const earlier = openCheckpoint(crypto, pins.checkpoint, key);
  if (!earlier) throw new Fault("wrong_key", "The pinned checkpoint was not signed by this file's key.");
  if (earlier.ledger !== checkpoint.ledger) {
    throw new Fault(
      "wrong_ledger",
      `The file is of the ledger ${checkpoint.ledger}, and the pinned checkpoint of ${earlier.ledger}.`,
    );
  }
  return { key, checkpoint, earlier };
}

function requireContinues({ checkpoint, earlier }: Signed, holds: (earlier: Checkpoint) => boolean): void {
  if (earlier && earlier.size > checkpoint.size) {
    throw new Fault(
      "behind_checkpoint",
      `The pinned checkpoint signs ${earlier.size} records, and this file only ${checkpoint.size}. ` +
        "Either the file is the older of the two, or the ledger was cut back.",
    );
  }
  if (earlier && !holds(earlier)) {
    throw new Fault(
      "history_rewritten",
      `History was rewritten: the first ${earlier.size} records are not those that the pinned checkpoint signs.`,
    );
  }
}

function verifyReceipt(crypto: Crypto, lines: Lines, header: ReceiptHeader, signed: Signed): Verified {
  const { sha256 } = crypto;
  const { key, checkpoint } = signed;
  const contents = readContents(openNote(crypto, header.contents, key) ?? "", checkpoint);
  if (!contents) {
    throw new Fault("bad_signature", "The signature on the list of the receipt's records does not hold.", {
      line: lines.number,
    });
  }
  const { consistency } = header;
  if (consistency && !provesConsistency(sha256, consistency, checkpoint, consistency.proof))
    throw new Fault("bad_header", "The header's consistency proof was changed.", { line: lines.number });
  const last = contents.positions.at(-1) ?? 0;
  const records: LedgerRecord[] = [];
  for (const position of contents.positions) {
    const record = takeRecord(sha256, lines, {
      position,
      last,
      isSigned: (found) =>
        found.action_id === contents.actionId &&
        provesInclusion(
          sha256,
          position - 1,
          leafOf(sha256, checkpoint.ledger, found),
          found.proof,
          checkpoint,
        ),
    });
    records.push(record);
  }
  requireEnd(lines, last);
  const action = replay(sha256, records);
  requireContinues(signed, (earlier) => {
    const same = [checkpoint, consistency].find((head) => head?.size === earlier.size);
    if (same) return same.root === earlier.root;
    throw new Refusal(
      "no_consistency_proof",
      `This proof doesn't reach back to the pinned checkpoint. Download it with ?since=${earlier.size}.`,
    );
  });
  return { ...signed, kind: "receipt", action, records };
}

import { openCheckpoint, type Checkpoint } from "./checkpoint.ts";
import type { ErasureEvent } from "./erasure.ts";
import { Fault, NOT_AS_SIGNED, recordFault } from "./fault.ts";
import { isErasuresHeader, recordOf, type Lines } from "./file.ts";
import {
  climb,
  inclusionSpans,
  nodeHash,
  provesConsistency,
  provesInclusion,
  type Sha256,
  type Span,
} from "./merkle.ts";
import type { Crypto } from "./note.ts";
import { isErasure, leafOf, matchesHash, type LedgerRecord } from "./record.ts";
import { addedAfter, requireEnd, takeRecord } from "./take-record.ts";

interface ExportFindings {
  /** How many records have no content, each under a recorded erasure. */
  erased: number;
  /** The root of the first `earlierSize` records. */
  earlierRoot: string | undefined;
}

/**
 * An export gives the tree from the top down: each record brings the hashes of the subtrees that begin to its
 * right. So each is checked against the signed root as it is read, and the first wrong one is the one named.
 */
export function verifyExport(
  crypto: Crypto,
  lines: Lines,
  { key, checkpoint }: { key: string; checkpoint: Checkpoint },
  earlierSize = 0,
): ExportFindings {
  const { sha256 } = crypto;
  const { ledger, size, root } = checkpoint;
  const emptied = new Emptied();
  const earlier: string[] = [];
  const unread: { span: Span; hash: string | undefined }[] = [{ span: [0, size], hash: root }];
  for (let subtree = unread.pop(); subtree; subtree = unread.pop()) {
    const { span, hash } = subtree;
    const [index] = span;
    const spans = inclusionSpans(index, span);
    const record = takeRecord(sha256, lines, {
      position: index + 1,
      last: size,
      isSigned: (found) => climb(sha256, index, leafOf(sha256, ledger, found), spans, found.proof) === hash,
    });
    unread.push(...spans.map((beside, step) => ({ span: beside, hash: record.proof[step] })).reverse());
    emptied.note(record);
    if (index < earlierSize) grow(sha256, earlier, record.seq, leafOf(sha256, ledger, record));
  }

  readLateErasures(crypto, lines, key, checkpoint, emptied);
  const position = emptied.first();
  if (position !== undefined) throw recordFault("unrecorded_erasure", { position });
  return {
    erased: emptied.count,
    earlierRoot:
      earlier.length > 0 ? earlier.reduceRight((right, left) => nodeHash(sha256, left, right)) : undefined,
  };
}

/** `peaks` are the hashes of a tree's full subtrees, the largest first. */
function grow(sha256: Sha256, peaks: string[], newSize: number, leaf: string): void {
  let hash = leaf;
  for (let rest = newSize; rest % 2 === 0; rest /= 2) hash = nodeHash(sha256, peaks.pop() ?? "", hash);
  peaks.push(hash);
}

function readLateErasures(
  crypto: Crypto,
  lines: Lines,
  key: string,
  first: Checkpoint,
  emptied: Emptied,
): void {
  const { sha256 } = crypto;
  const line = lines.next();
  if (!line) return;
  const header = line.value;
  if (!isErasuresHeader(header)) throw addedAfter(first.size, line);
  const later = openCheckpoint(crypto, header.checkpoint, key);
  if (!later || !provesConsistency(sha256, first, later, header.consistency)) {
    throw new Fault("bad_signature", "The closing checkpoint does not continue the first.", {
      line: line.number,
    });
  }
  let last = first.size;
  for (let read = 0; read < header.records; read++) {
    const next = lines.next();
    const record = next && recordOf(next);
    if (!record)
      throw new Fault("cut_off", "The file is cut off among its closing erasures.", { line: lines.number });
    const leaf = leafOf(sha256, first.ledger, record);
    if (
      record.seq <= last ||
      !matchesHash(sha256, record) ||
      !provesInclusion(sha256, record.seq - 1, leaf, record.proof, later)
    ) {
      throw recordFault("changed", { position: record.seq, line: lines.number }, NOT_AS_SIGNED);
    }
    emptied.note(record);
    last = record.seq;
  }
  requireEnd(lines, last);
}

const PAGE_BITS = 2 ** 16;

/** The records without content whose erasure, which comes later in the ledger, has not been read: a bit each. */
class Emptied {
  count = 0;
  readonly #pages = new Map<number, Uint8Array>();

  note(record: LedgerRecord): void {
    if (record.content === null) {
      this.count++;
      this.#set(record.seq, true);
    } else if (isErasure(record)) {
      for (const position of (JSON.parse(record.content) as ErasureEvent).data.positions)
        this.#set(position, false);
    }
  }

  /** Pages are made in ledger order. */
  first(): number | undefined {
    for (const [page, bytes] of this.#pages) {
      for (const [place, byte] of bytes.entries()) {
        if (byte !== 0) return page * PAGE_BITS + place * 8 + Math.log2(byte & -byte);
      }
    }
    return undefined;
  }

  #set(position: number, isSet: boolean): void {
    const page = Math.floor(position / PAGE_BITS);
    if (isSet && !this.#pages.has(page)) this.#pages.set(page, new Uint8Array(PAGE_BITS / 8));
    const bytes = this.#pages.get(page);
    const place = (position % PAGE_BITS) >> 3;
    const bit = 1 << (position % 8);
    if (bytes) bytes[place] = isSet ? (bytes[place] ?? 0) | bit : (bytes[place] ?? 0) & ~bit;
  }
}

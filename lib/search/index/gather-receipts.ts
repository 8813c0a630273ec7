import type { Platform } from "@/lib/platform/platform.ts";
import { isOpen } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { describeErased, describeReceipt } from "./describe-receipt.ts";
import { Describer } from "./describer.ts";
import { MOST_DOCS } from "./doc-set.ts";
import type { Draft } from "./draft.ts";
import { PIECE_EVENTS, readHistories, readPiece, type LedgerRow } from "./read-ledger.ts";

// These bound a draft's memory when receipts are large.
const MOST_KEYS = 500_000;
const MOST_LENGTH = 96 * 1024 * 1024;
const HISTORIES_AT_ONCE = 100;

interface Gathered {
  /** The last ledger position that the draft covers. */
  reached: number;
  /** The receipts in it that began before it, and so are in an older segment too. */
  changed: number[];
}

/** Fills a draft with the receipts that have an event after `from`, up to about `to` or until it is full. */
export async function gatherReceipts(
  { db: { sql }, stopping }: Platform,
  projectId: string,
  draft: Draft,
  { from, to }: { from: number; to: number },
): Promise<Gathered> {
  const describer = new Describer(draft);
  const changed: number[] = [];
  // Most open actions end within the next piece, and are then described once.
  const histories = new Map<string, LedgerRow[]>();
  let [reached, length] = [from, 0];

  const keep = (rows: LedgerRow[]): void => {
    for (const row of rows) {
      if (row[1] === null) continue;
      const history = histories.get(row[1]);
      if (history) history.push(row);
      else histories.set(row[1], [row]);
    }
  };
  const describe = (actionIds: string[]): void => {
    for (const id of actionIds) {
      const history = histories.get(id) as LedgerRow[];
      histories.delete(id);
      const [seq] = history[0] as LedgerRow;
      const events = history.map((row) => row[2]);
      const erasure = events.find((event) => event?.type === "erased");
      if (erasure) describeErased(describer, seq, erasure);
      // The event that says what is left of it comes later.
      else if (events.includes(null)) continue;
      else describeReceipt(describer, seq, events as ActionEvent[]);
      if (seq <= from) changed.push(seq);
    }
  };
  const hasRoom = (): boolean =>
    draft.size + histories.size + PIECE_EVENTS <= MOST_DOCS && draft.keys < MOST_KEYS && length < MOST_LENGTH;

  while (reached < to && hasRoom() && !stopping.aborted) {
    const piece = await readPiece(sql, projectId, reached);
    const touched = new Set<string>();
    const resumed: string[] = [];
    for (const [, id, event] of piece.rows) {
      if (id === null || touched.has(id)) continue;
      touched.add(id);
      if (!histories.has(id) && event?.version !== 1) resumed.push(id);
    }
    for (let at = 0; at < resumed.length; at += HISTORIES_AT_ONCE) {
      const earlier = await readHistories(sql, projectId, resumed.slice(at, at + HISTORIES_AT_ONCE), reached);
      keep(earlier.rows);
      length += earlier.length;
    }
    keep(piece.rows);
    length += piece.length;
    reached = (piece.rows.at(-1) as LedgerRow)[0];
    describe([...touched].filter((id) => !isOpen(histories.get(id)?.at(-1)?.[2]?.status ?? "completed")));
    await new Promise(setImmediate);
  }
  for (const open = [...histories.keys()]; open.length > 0; await new Promise(setImmediate))
    describe(open.splice(0, PIECE_EVENTS));
  return { reached, changed };
}

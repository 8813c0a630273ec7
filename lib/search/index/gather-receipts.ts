import { logFault } from "@/lib/platform/log.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { isOpen } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { describeErased, describeReceipt } from "./describe-receipt.ts";
import { Describer } from "./describer.ts";
import { MOST_DOCS } from "./doc-set.ts";
import type { Draft } from "./draft.ts";
import { pacer } from "./pace.ts";
import { PIECE_EVENTS, readHistories, readPiece, type LedgerRow } from "./read-ledger.ts";
import type { Deaths } from "./segments.ts";

// These bound a draft's memory when receipts are large.
const MOST_KEYS = 500_000;
const MOST_LENGTH = 96 * 1024 * 1024;
const MOST_HELD_WEIGHT = 32 * 1024 * 1024;
const HISTORIES_AT_ONCE = 50;

interface Gathered {
  /** The last ledger position that the draft covers. */
  reached: number;
  /** The receipts in it that began before it, and so are in an older segment too. */
  deaths: Deaths;
}

function actionsIn(rows: LedgerRow[]): Set<string> {
  const ids = new Set<string>();
  for (const { actionId } of rows) if (actionId !== null) ids.add(actionId);
  return ids;
}

/** Fills a draft with the receipts that have an event after `from`, up to about `to` or until it is full. */
export async function gatherReceipts(
  { db: { sql }, stopping }: Platform,
  projectId: string,
  draft: Draft,
  { from, to }: { from: number; to: number },
): Promise<Gathered> {
  const describer = new Describer(draft);
  const pace = pacer();
  const deaths: Deaths = new Map();
  // Most open actions end within the next piece, and are then described once.
  const histories = new Map<string, LedgerRow[]>();
  let [reached, length, held] = [from, 0, 0];

  const keep = (rows: LedgerRow[]): void => {
    for (const row of rows) {
      length += row.length;
      if (row.actionId === null) continue;
      held += row.weight;
      const history = histories.get(row.actionId);
      if (history) history.push(row);
      else histories.set(row.actionId, [row]);
    }
  };
  const describe = (id: string): void => {
    const history = histories.get(id) as LedgerRow[];
    histories.delete(id);
    for (const { weight } of history) held -= weight;
    const { seq } = history[0] as LedgerRow;
    const events = history.map(({ event }) => event);
    const erasure = events.find((event) => event?.type === "erased");
    // The event that says what is left of it comes later.
    if (!erasure && events.includes(null)) return;
    if (seq <= from) deaths.set(seq, erasure ? "erased" : "changed");
    describer.begin(seq);
    try {
      if (erasure) describeErased(describer, erasure);
      else describeReceipt(describer, events as ActionEvent[]);
    } catch (error) {
      logFault(`Only part of the receipt ${id} can be searched for`, error);
    }
  };
  const describeAll = async (ids: string[]): Promise<void> => {
    for (const id of ids) {
      const pause = pace();
      if (pause) await pause;
      describe(id);
    }
  };
  const hasEnded = (id: string): boolean => !isOpen(histories.get(id)?.at(-1)?.event?.status ?? "completed");
  const isFull = (): boolean => length >= MOST_LENGTH || held >= MOST_HELD_WEIGHT;
  const hasRoom = (): boolean =>
    draft.size + histories.size + PIECE_EVENTS <= MOST_DOCS && draft.keys < MOST_KEYS && !isFull();

  while (reached < to && hasRoom() && !stopping.aborted) {
    const piece = await readPiece(sql, projectId, reached);
    const begun = actionsIn(piece.filter(({ event }) => event?.version === 1));
    const resumed = [...actionsIn(piece)].filter((id) => !histories.has(id) && !begun.has(id));
    while (resumed.length > 0 && !isFull()) {
      await pace();
      const wanted = resumed.slice(0, HISTORIES_AT_ONCE);
      keep(await readHistories(sql, projectId, wanted, reached));
      // An action may have no earlier event, so those after the last that came are asked for again.
      resumed.splice(0, wanted.findLastIndex((id) => histories.has(id)) + 1 || wanted.length);
    }
    // What there was no room for is left to the next draft.
    if (resumed.length > 0) piece.splice(piece.findIndex(({ actionId }) => actionId === resumed[0]));
    keep(piece);
    // Only a ledger that was tampered with has a gap, and what follows it must still be found.
    reached = piece.at(-1)?.seq ?? Math.min(reached + PIECE_EVENTS, to);
    await describeAll([...actionsIn(piece)].filter(hasEnded));
    await pace();
  }
  await describeAll([...histories.keys()]);
  return { reached, deaths };
}

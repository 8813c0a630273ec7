import type { Action } from "../action/action.ts";
import { applyEvent, type ActionEvent } from "../action/event.ts";
import { erasedAction, type ErasureEvent } from "./erasure.ts";
import { Fault, NOT_ITS_HASH, recordFault } from "./fault.ts";
import type { Sha256 } from "./merkle.ts";
import { isErasure, matchesHash, type LedgerRecord } from "./record.ts";

/** The action that its records, in ledger order, tell of. Throws a Fault if one is changed, emptied or left out. */
export function replay(sha256: Sha256, records: readonly LedgerRecord[]): Action {
  const changed = records.find((record) => !matchesHash(sha256, record));
  if (changed) throw recordFault("changed", { position: changed.seq }, NOT_ITS_HASH);

  const last = records.at(-1);
  const erasure = last?.content && isErasure(last) ? (JSON.parse(last.content) as ErasureEvent) : undefined;
  const erased = erasure?.data.positions ?? [];
  const emptied = records.find(({ seq, content }) => content === null && !erased.includes(seq));
  if (emptied) throw recordFault("unrecorded_erasure", { position: emptied.seq });
  const gone = erased.find((position) => !records.some(({ seq }) => seq === position));
  if (gone) throw recordFault("missing", { position: gone });
  if (erasure) return erasedAction(erasure);

  let action: Action | undefined;
  for (const { seq, content } of records) {
    const event = JSON.parse(content ?? "") as ActionEvent;
    const version = (action?.version ?? 0) + 1;
    if (event.version !== version) {
      throw new Fault("missing", `Event ${version} of this receipt is missing before record ${seq}.`, {
        position: seq,
      });
    }
    action = applyEvent(action, event);
  }
  if (!action) throw new Fault("missing", "The ledger has no event of this receipt.");
  return action;
}

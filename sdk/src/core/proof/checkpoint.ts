import { isHash, type TreeHead } from "./merkle.ts";
import { base64ToHex, hexToBase64, openNote, type Crypto } from "./note.ts";

/** What the console signs of a ledger. Its text follows c2sp.org/tlog-checkpoint, with the time as an extension. */
export interface Checkpoint extends TreeHead {
  ledger: string;
  sealed_at: string;
}

export function checkpointText({ ledger, size, root, sealed_at }: Checkpoint): string {
  return `pawly/${ledger}\n${size}\n${hexToBase64(root)}\ntime ${sealed_at}\n`;
}

/** What a note says, whoever signed it. */
export function readCheckpoint(note: string): Checkpoint | undefined {
  const [, ledger, size, encoded = "", sealed_at] =
    /^pawly\/(\S+)\n([1-9]\d{0,14})\n(\S{44})\ntime (\S+)\n/.exec(note) ?? [];
  const root = base64ToHex(encoded);
  return ledger && sealed_at && isHash(root) ? { ledger, size: Number(size), root, sealed_at } : undefined;
}

/** Undefined unless it is a checkpoint, and this key signed it. */
export function openCheckpoint(crypto: Crypto, note: string, key: string): Checkpoint | undefined {
  return readCheckpoint(openNote(crypto, note, key) ?? "");
}

/**
 * The console's word that these are all of an action's records in a tree. The tree can show that a record is in
 * it, but not that no later one is. Its first line is no checkpoint's, so neither can pass for the other.
 */
export function contentsText(
  { ledger, size }: Checkpoint,
  actionId: string,
  positions: readonly number[],
): string {
  return `pawly-receipt/${ledger}\n${size}\n${actionId}\n${positions.join(" ")}\n`;
}

export function readContents(
  text: string,
  checkpoint: Checkpoint,
): { actionId: string; positions: number[] } | undefined {
  const [, , actionId = "", listed = ""] = text.split("\n");
  const positions = listed.split(" ").map(Number);
  return contentsText(checkpoint, actionId, positions) === text ? { actionId, positions } : undefined;
}

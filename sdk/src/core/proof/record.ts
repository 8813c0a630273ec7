import { leafHash, type Sha256 } from "./merkle.ts";

/** What a leaf binds: all of a ledger's row that erasure leaves. */
export interface RecordHead {
  /** Its position, from 1. */
  seq: number;
  type: string;
  source: string;
  action_id: string | null;
  recorded_at: string;
  content_hash: string;
}

export interface LedgerRecord extends RecordHead {
  /** Both are null once it is erased. */
  salt: string | null;
  content: string | null;
}

export function leafOf(sha256: Sha256, ledger: string, record: RecordHead): string {
  const { seq, type, source, action_id, recorded_at, content_hash } = record;
  return leafHash(sha256, JSON.stringify([ledger, seq, type, source, action_id, recorded_at, content_hash]));
}

/** True too if it has no content at all. */
export function matchesHash(sha256: Sha256, { salt, content, content_hash }: LedgerRecord): boolean {
  if (salt === null || content === null) return salt === content;
  const salted = salt + content;
  // Or text could move between the two, or half a character stand for U+FFFD, and leave the hash as it was.
  return salted.indexOf("{") === salt.length && salted.isWellFormed() && sha256(salted) === content_hash;
}

export function isErasure({ type, source }: RecordHead): boolean {
  return type === "erased" && source === "console";
}

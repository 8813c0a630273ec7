export interface Place {
  /** In the ledger. */
  position?: number;
  /** In the file. */
  line?: number;
}

type FaultCode =
  | "changed"
  | "missing"
  | "reordered"
  | "added"
  | "cut_off"
  | "unrecorded_erasure"
  | "bad_header"
  | "bad_signature"
  | "wrong_key"
  | "wrong_ledger"
  | "behind_checkpoint"
  | "history_rewritten";

/** The first thing found wrong with a ledger or a proof. */
export class Fault extends Error {
  readonly code: FaultCode;
  readonly place: Place;

  constructor(code: FaultCode, message: string, place: Place = {}) {
    super(message);
    this.code = code;
    this.place = place;
  }
}

const OF_A_RECORD = {
  changed: "was changed",
  missing: "is missing",
  reordered: "is out of order",
  unrecorded_erasure: "lost its content, and no erasure of it is recorded",
};

export function recordFault(
  code: keyof typeof OF_A_RECORD,
  place: Place & { position: number },
  detail?: string,
): Fault {
  return new Fault(
    code,
    `Record ${place.position} ${OF_A_RECORD[code]}${detail ? `: ${detail}` : ""}.`,
    place,
  );
}

export const NOT_ITS_HASH = "its content does not match its hash";
export const NOT_AS_SIGNED = "it is not what the checkpoint signs at that position";

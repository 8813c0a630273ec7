import type { Ruling } from "../../core/gate/services.ts";
import { MAX_BODY_BYTES } from "../../core/protocol/limits.ts";
import type { Parcel } from "./outbox.ts";

/** A character takes up to three bytes, and a Pawprint may go along. */
const BATCH_CHARACTERS = MAX_BODY_BYTES / 8;

export interface Asked extends Pick<Parcel, "subject"> {
  /** Empty to ask only for the published policy. */
  line: string;
  /** Set once a try has got no answer, whatever becomes of later ones. */
  unanswered?: boolean;
  answer(ruling: Ruling): void;
}

/** What one request carries. The records go first: a repeated call must find its first try's outcome there. */
export interface Batch {
  parcels: Parcel[];
  asked: Asked[];
}

/** The first of each that fit one request, of at most `most` commands. */
export function packBatch(parcels: readonly Parcel[], asked: readonly Asked[], most: number): Batch {
  const records = fitting(parcels, asked.length > 0 ? Math.ceil(most / 2) : most);
  const oversized = records.reduce((sum, { line }) => sum + line.length, 0) > BATCH_CHARACTERS;
  return { parcels: records, asked: oversized ? [] : fitting(asked, most - records.length) };
}

/** Whether the console would answer both alike, whichever of them reached it first. */
export function areIndependent(first: Batch, second: Batch): boolean {
  const subjects = new Set(commandsOf(first).map(({ subject }) => subject));
  return (
    !subjects.has(undefined) &&
    commandsOf(second).every(({ subject }) => subject !== undefined && !subjects.has(subject))
  );
}

/** How many callers wait for the batch's answer. */
export function callersOf({ parcels, asked }: Batch): number {
  return parcels.filter(({ settle }) => settle).length + asked.length;
}

export function commandsOf({ parcels, asked }: Batch): (Parcel | Asked)[] {
  return [...parcels, ...asked];
}

/** The first items that fit half a batch. The first one goes however large it is. */
function fitting<Item extends { line: string }>(items: readonly Item[], most: number): Item[] {
  let characters = 0;
  const end = items.findIndex(
    ({ line }, index) => index >= most || ((characters += line.length) > BATCH_CHARACTERS / 2 && index > 0),
  );
  return items.slice(0, end === -1 ? undefined : end);
}

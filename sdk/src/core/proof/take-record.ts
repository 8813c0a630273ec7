import { Fault, NOT_AS_SIGNED, NOT_ITS_HASH, recordFault } from "./fault.ts";
import { recordOf, type Line, type Lines, type ProvenRecord } from "./file.ts";
import type { Sha256 } from "./merkle.ts";
import { matchesHash } from "./record.ts";

/** The record that must come next. */
export interface Wanted {
  position: number;
  /** The last position that the file must reach. */
  last: number;
  isSigned(record: ProvenRecord): boolean;
}

/** Reads the next line, and throws a Fault unless it is the wanted record. */
export function takeRecord(sha256: Sha256, lines: Lines, wanted: Wanted): ProvenRecord {
  const { position } = wanted;
  const line = lines.next();
  if (!line) throw cutOff(wanted, lines.number + 1);
  const record = recordOf(line);
  if (record?.seq !== position || !wanted.isSigned(record)) throw diagnose(lines, line, wanted);
  if (!matchesHash(sha256, record))
    throw recordFault("changed", { position, line: line.number }, NOT_ITS_HASH);
  return record;
}

export function requireEnd(lines: Lines, last: number): void {
  const line = lines.next();
  if (line) throw addedAfter(last, line);
}

export function addedAfter(last: number, { number }: Line): Fault {
  return new Fault("added", `A line was added after record ${last}, the last that is signed.`, {
    line: number,
  });
}

function cutOff({ position, last }: Wanted, line: number): Fault {
  return new Fault(
    "cut_off",
    `The file is cut off at record ${position}. The last that it must have is record ${last}.`,
    {
      position,
      line,
    },
  );
}

/** What happened to a record shows in whether the real one comes later. */
function diagnose(lines: Lines, line: Line, wanted: Wanted): Fault {
  const { position } = wanted;
  const place = { position, line: line.number };
  const found = recordOf(line);
  const real = lines.find((later) => {
    const record = recordOf(later);
    return record?.seq === position && wanted.isSigned(record);
  });
  if (found && found.seq > position) {
    return real
      ? recordFault(
          "reordered",
          place,
          `record ${found.seq} is in its place, and it is on line ${real.number}`,
        )
      : recordFault("missing", place, `record ${found.seq} is in its place`);
  }
  if (real) return new Fault("added", `A line was added before record ${position}.`, place);
  if (!line.value && lines.number === line.number) return cutOff(wanted, line.number);
  return recordFault("changed", place, found ? NOT_AS_SIGNED : "its line is not a record");
}

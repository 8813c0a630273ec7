import { formatDuration } from "@/sdk/src/core/pawprint/duration.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import type { Boundary, BoundaryEntry, Pawprint, Written } from "@/sdk/src/core/pawprint/pawprint.ts";
import { Rulebook } from "@/sdk/src/core/policy/rulebook.ts";
import { cardsOf, keyOf, standingOf } from "./board.ts";
import { conditionOf, VERDICTS } from "./boundaries.ts";
import { addEntry, removeName, SharedError, SourceEditError } from "./edit-source.ts";
import { NEWLINE } from "./newline.ts";

const NAMES_TOLD = 5;
const REMARK = /^\s*- +["']?[\w*. -]*?["']?( +#.*)/;
const LIST = new Intl.ListFormat("en");

export interface Move {
  source: string;
  /** Whatever the move did or left that its card doesn't show, in sentences. */
  notes: string[];
}

/** Puts a capability under another boundary. Entries with a condition stay as they are. */
export function moveCapability(source: string, name: string, to: Boundary): Move {
  const before = parsePawprint(source);
  const after = rewrite(before, name, to);
  const { boundary, match, nearMiss, exceptions } = standingOf(
    new Rulebook(after.pawprint, "published"),
    name,
  );
  if (boundary !== to && nearMiss)
    throw new SourceEditError(`${name} can't move there. ${nearMiss.message} ${nearMiss.fix}`);
  if (boundary !== to) {
    const holder = match ? `"${match.name.text}" covers it too` : "The default is never";
    const advice = match ? ` Move "${match.name.text}" first, or narrow it in the text.` : "";
    throw new SourceEditError(
      `${name} can't move there. ${holder}, and the stricter of the two wins.${advice}`,
    );
  }
  const dropped = ownEntries(before, name).flatMap(({ entry }) =>
    entry.boundary === to ? [] : termsOf(entry),
  );
  const stood = new Map(cardsOf(before).map((card) => [keyOf(card.name), card.boundary]));
  const others = cardsOf(after.pawprint, before)
    .filter((card) => keyOf(card.name) !== keyOf(name) && card.boundary !== stood.get(keyOf(card.name)))
    .map((card) => card.name);
  if (others.length > NAMES_TOLD) others.splice(NAMES_TOLD, Infinity, `${others.length - NAMES_TOLD} more`);
  const notes = [
    dropped.length > 0 && `Its review settings are gone: ${LIST.format(dropped)}.`,
    others.length > 0 && `That also moved ${LIST.format(others)}.`,
    ...exceptions.map((entry) => `It still ${VERDICTS[entry.boundary]} when ${conditionOf(entry)}.`),
    after.wasShared && "What it shared through a YAML anchor is now written out.",
  ];
  return { source: after.pawprint.source, notes: notes.filter((note) => note !== false) };
}

function rewrite(start: Pawprint, name: string, to: Boundary): { pawprint: Pawprint; wasShared: boolean } {
  let [pawprint, wasShared] = [start, false];
  const own = (): ReturnType<typeof ownEntries> => ownEntries(pawprint, name);
  const misplaced = (): ReturnType<typeof own>[0] | undefined =>
    own().find(({ entry }) => entry.boundary !== to);
  /** What is shared is written out instead, so the edit is to be tried until it has had its effect. */
  const attempt = (edit: (source: string) => string): void => {
    try {
      pawprint = parsePawprint(edit(pawprint.source));
    } catch (error) {
      if (!(error instanceof SharedError)) throw error;
      [pawprint, wasShared] = [parsePawprint(error.writtenOut), true];
    }
  };

  const { reason, line = 0 } = misplaced()?.entry ?? {};
  // Left behind, a remark beside the name would seem to be about its neighbour.
  const remark = REMARK.exec(start.source.split(NEWLINE)[line - 1] ?? "")?.[1] ?? "";
  if (remark) attempt((source) => changeLine(source, line, (text) => text.slice(0, -remark.length)));
  for (let match = misplaced(); match; match = misplaced()) {
    const { entry, written } = match;
    attempt((source) => removeName(source, entry, written));
  }
  while (own().length === 0)
    attempt((source) => addEntry(source, to, reason ? { capability: name, reason } : name));
  if (remark) attempt((source) => changeLine(source, own()[0]?.entry.line ?? 0, (text) => text + remark));
  return { pawprint, wasShared };
}

/** The entries with no condition that spell out this name. */
function ownEntries({ boundaries }: Pawprint, name: string): { entry: BoundaryEntry; written: Written }[] {
  return boundaries.flatMap((entry) =>
    entry.capabilities
      .filter(({ text }) => !entry.when && keyOf(text) === keyOf(name))
      .map((written) => ({ entry, written })),
  );
}

function termsOf({ approvals = 1, reviewers, expiresAfterMs }: BoundaryEntry): string[] {
  return [
    approvals > 1 && `${approvals} approvals`,
    reviewers !== undefined && `the reviewers ${reviewers}`,
    expiresAfterMs !== undefined && `expiry after ${formatDuration(expiresAfterMs)}`,
  ].filter((term) => term !== false);
}

function changeLine(source: string, line: number, change: (text: string) => string): string {
  const pieces = source.split(/(\r\n?|\n)/);
  return pieces.map((piece, place) => (place === 2 * (line - 1) ? change(piece) : piece)).join("");
}

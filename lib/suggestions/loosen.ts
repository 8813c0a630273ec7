import { conditionOf } from "@/lib/pawprints/boundaries.ts";
import { addEntry, removeName, setCondition } from "@/lib/pawprints/edit-source.ts";
import { formatDuration } from "@/sdk/src/core/pawprint/duration.ts";
import type { BoundaryEntry, Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";
import { replacesDefault } from "@/sdk/src/core/policy/boundaries.ts";
import { isWildcard } from "@/sdk/src/core/policy/names.ts";
import { Rulebook, type Match } from "@/sdk/src/core/policy/rulebook.ts";
import type { Evidence } from "./evidence.ts";

/**
 * The draft's text, changed so that calls which meet `condition` run, where only the evidence's reasons asked
 * about them. The strictest entry wins, so those entries must make way.
 */
export function loosen(draft: Pawprint, { capability, reasons }: Evidence, condition: string): string {
  const book = new Rulebook(draft, "published");
  const { matches } = book.coverage(capability);
  const asking = matches.filter(({ entry, name }) => {
    const ending = entry.when ? ` when ${conditionOf(entry)}` : `: ${name.text}`;
    return (
      entry.boundary === "ask_first" &&
      reasons.some((reason) => reason.line === entry.line && reason.entry?.endsWith(ending))
    );
  });

  let { source } = draft;
  // From the last, so that no edit moves an entry that is still to be changed.
  for (const match of asking.toSorted(
    (a, b) => draft.boundaries.indexOf(b.entry) - draft.boundaries.indexOf(a.entry),
  )) {
    source = makeWay(source, match, capability, condition);
  }
  const runsOtherwise = matches.some(({ entry }) => entry.boundary === "auto" && !entry.when);
  const covering = asking.filter((match) => replacesDefault(book, match));
  const isCoveredOtherwise = asking.length > 0 && covering.length === 0;
  if (runsOtherwise || isCoveredOtherwise || draft.default === "auto") return source;
  // An entry that asked about every call still asks about all the others, so the condition is written once.
  if (covering.some(({ entry }) => !entry.when)) return addEntry(source, "auto", capability);
  // What those entries didn't match stays with the default.
  const asked = covering.flatMap(({ entry }) => ownCondition(entry));
  const when = [...(asked.length > 1 ? [`(${asked.join(" || ")})`] : asked), condition].join(" && ");
  return addEntry(source, "auto", { capability, when });
}

function makeWay(source: string, { entry, name }: Match, capability: string, condition: string): string {
  const unless = (text: string): string => [...ownCondition(entry), `!(${text})`].join(" && ");
  if (entry.capabilities.some(({ text }) => isWildcard(text))) {
    return setCondition(source, entry, unless(`capability == ${JSON.stringify(capability)} && ${condition}`));
  }
  if (entry.capabilities.length === 1) return setCondition(source, entry, unless(condition));
  const { reason, reviewers, expiresAfterMs } = entry;
  const expires_after = expiresAfterMs === undefined ? undefined : formatDuration(expiresAfterMs);
  const own = { capability: name.text, when: unless(condition), reason, reviewers, expires_after };
  return addEntry(removeName(source, entry, name), "ask_first", own);
}

function ownCondition({ when }: BoundaryEntry): string[] {
  if (!when) return [];
  return [/[|?]/.test(when.text) ? `(${when.text.trim()})` : when.text.trim()];
}

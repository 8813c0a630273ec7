import type { Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";
import { boundedCache } from "@/sdk/src/core/text/memo.ts";
import { metersOf } from "@/sdk/src/core/policy/meters.ts";
import { Rulebook } from "@/sdk/src/core/policy/rulebook.ts";
import { listOf, type Pawprints } from "./judge.ts";

const CAPABILITIES_REMEMBERED = 10_000;

/** Whether two sets of Pawprints say the same of a capability and count none of it, so that one decision does for both. */
export function alikeFor(one: Pawprints, other: Pawprints): (capability: string) => boolean {
  const sides = [one, other].map((side) => listOf(side).map((pawprint) => new Rulebook(pawprint, "file")));
  return boundedCache(CAPABILITIES_REMEMBERED, (capability) => {
    if (sides.flat().some((book) => metersOf(book, book.coverage(capability)).length > 0)) return false;
    if (sides.flat().some((book) => book.nearMisses(capability).length > 0)) return false;
    const [first, second] = sides.map((books) =>
      [...new Set(books.map((book) => termsOf(book, capability)))].sort().join(),
    );
    return first === second;
  });
}

/** Whatever a Pawprint says that is not about another capability. */
function termsOf(book: Rulebook, capability: string): string {
  const { declared, matches } = book.coverage(capability);
  const general: Pawprint = {
    ...book.pawprint,
    source: "",
    uploadSource: "",
    capabilities: [],
    boundaries: [],
    limits: [],
    defaultLine: 0,
  };
  const entries = matches.map(({ entry, name }) => ({ ...entry, capabilities: [name] }));
  const terms = JSON.stringify([general, declared, entries], (key, value: unknown) =>
    key === "line" || key === "column" ? undefined : value,
  );
  // A schema may have a field named `line`.
  return terms + JSON.stringify(declared?.input);
}

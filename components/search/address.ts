import { projectPath, withQuery } from "@/components/data/paths.ts";
import { filterNamed } from "@/lib/search/language/filters.ts";
import { splitQuery, type Clause } from "@/lib/search/language/syntax.ts";

/** A search as the page's address has it. */
export interface Address {
  q: string;
  tz?: string;
  cursor?: string;
}

export function addressPath(projectId: string, address: Address): string {
  return withQuery(projectPath(projectId, "receipts"), { ...address });
}

export function isTimeClause({ parts }: Clause): boolean {
  return parts.every(({ name = "" }) => filterNamed(name)?.takes === "time");
}

export function hasTimes(q: string): boolean {
  return splitQuery(q).some(({ parts }) =>
    parts.some(({ name = "" }) => filterNamed(name)?.takes === "time"),
  );
}

export function ownZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** The search with its range of time replaced. */
export function withRange(q: string, range: string): string {
  const others = splitQuery(q).filter((clause) => !isTimeClause(clause));
  return [range, ...others.map(({ written }) => written)].join(" ").trim();
}

export function rangeBetween(start: Date | undefined, end: Date | undefined): string {
  const written = (time: Date): string => time.toISOString().replace(".000", "");
  return [start && `after:${written(start)}`, end && `before:${written(end)}`].join(" ").trim();
}

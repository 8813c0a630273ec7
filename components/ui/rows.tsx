import type { ReactNode } from "react";

/** Labelled values, one to a line. */
export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <dl className="card @container divide-y">{children}</dl>;
}

export function Row({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid gap-x-4 px-3 py-2 @2xs:grid-cols-[6rem_minmax(0,1fr)] @md:grid-cols-[8.5rem_minmax(0,1fr)]">
      <dt className="min-w-0 wrap-anywhere text-muted">{label}</dt>
      <dd className="min-w-0 wrap-anywhere">{children}</dd>
    </div>
  );
}

import type { ReactNode } from "react";
import { ButtonLink } from "./button-link.tsx";

interface PagerProps {
  /** That of the page on screen. */
  cursor: string | undefined;
  next: string | null;
  pathFrom: (cursor: string | undefined) => string;
}

/** Under a list that is newest first. */
export function Pager({ cursor, next, pathFrom }: PagerProps): ReactNode {
  if (!cursor && !next) return null;
  return (
    <nav aria-label="Pages" className="flex justify-center gap-2 p-4">
      {cursor && <ButtonLink href={pathFrom(undefined)}>Newest</ButtonLink>}
      {next && <ButtonLink href={pathFrom(next)}>Older</ButtonLink>}
    </nav>
  );
}

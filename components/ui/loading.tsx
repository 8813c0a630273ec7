import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

/** Holds the place of what is on its way. */
export function Loading({ children }: { children: string }): ReactNode {
  return (
    <p className="m-auto flex items-center justify-center gap-2 p-4 text-muted">
      <LoaderCircle className="animate-spin" /> {children}
    </p>
  );
}

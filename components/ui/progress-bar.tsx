import type { ReactNode } from "react";

export function ProgressBar(): ReactNode {
  return (
    <span aria-hidden className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-progress bg-solid" />
  );
}

import type { ReactNode } from "react";

export function PawMark({ size }: { size: number }): ReactNode {
  return <img src="/icon.svg" alt="" width={size} height={size} className="shrink-0" />;
}

import type { ReactNode } from "react";

/** A shortcut's hint. Its control names the key in `aria-keyshortcuts`. */
export function Kbd({ children }: { children: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      className="hidden h-4.5 min-w-4.5 items-center justify-center rounded border border-current/30 px-1 font-sans text-[11px] leading-none font-medium md:inline-flex"
    >
      {children}
    </kbd>
  );
}

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link.tsx";

interface PageProps {
  title: string;
  parent?: { title: string; href: string };
  actions?: ReactNode;
  children: ReactNode;
}

/** A title bar over a body that scrolls by itself. */
export function Page({ title, parent, actions, children }: PageProps): ReactNode {
  return (
    <>
      <div className="flex min-h-12 shrink-0 items-center gap-1.5 border-b px-4 text-[14px] md:px-5">
        {parent && (
          <>
            <Link href={parent.href} className="min-w-8 truncate rounded text-muted hover:text-ink">
              {parent.title}
            </Link>
            <ChevronRight className="text-muted" />
          </>
        )}
        <h1 className="truncate font-semibold">{title}</h1>
        <div className="ml-auto flex items-center gap-2 text-sm">{actions}</div>
      </div>
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">{children}</div>
    </>
  );
}

export function Column({ children }: { children: ReactNode }): ReactNode {
  return <div className="mx-auto w-full max-w-3xl space-y-7 px-4 py-5 md:px-8 md:py-7">{children}</div>;
}

interface SectionProps {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Section({ title, hint, actions, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className="min-w-0 space-y-2">
      <div className="flex items-end justify-between gap-3">
        <div>
          <h2 className="font-semibold">{title}</h2>
          {hint && <p className="text-muted">{hint}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** For a state that is the whole page. */
  heading?: "h1" | "h2";
  actions?: ReactNode;
  children: ReactNode;
}

export function EmptyState(props: EmptyStateProps): ReactNode {
  const { icon: Icon, title, heading: Heading = "h2", actions, children } = props;
  return (
    <div className="m-auto flex max-w-md flex-col items-center px-4 py-16 text-center">
      <span className="mb-4 rounded-xl border bg-canvas p-3 text-muted">
        <Icon className="size-5" />
      </span>
      <Heading className="text-base font-semibold">{title}</Heading>
      <p className="mt-1 text-balance text-muted">{children}</p>
      {actions && <div className="mt-5 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

/** For one section of a page. */
export function EmptyCard({ children }: { children: ReactNode }): ReactNode {
  return <p className="card px-4 py-6 text-center text-balance text-muted">{children}</p>;
}

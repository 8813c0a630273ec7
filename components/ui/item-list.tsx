import type { ReactNode } from "react";

export function ItemList({ children }: { children: ReactNode }): ReactNode {
  return <ul className="card divide-y">{children}</ul>;
}

interface ItemProps {
  title: ReactNode;
  actions?: ReactNode;
  /** Short facts, set side by side under the title. */
  children: ReactNode;
  /** Across the whole row, such as what came of one of its actions. */
  below?: ReactNode;
}

export function Item({ title, actions, children, below }: ItemProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3 wrap-anywhere">
      <div className="min-w-0 flex-1 basis-56">
        <div className="flex flex-wrap items-center gap-x-2 font-medium">{title}</div>
        <div className="mt-0.5 flex flex-wrap gap-x-4 text-muted">{children}</div>
      </div>
      {actions && <div className="flex gap-2">{actions}</div>}
      {below && <div className="w-full">{below}</div>}
    </li>
  );
}

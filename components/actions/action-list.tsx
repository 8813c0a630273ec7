import type { ReactNode } from "react";
import { projectPath } from "@/components/data/paths.ts";
import { Link } from "@/components/ui/link.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { Headline } from "./headline.tsx";
import { Marks, StatusBadge } from "./status.tsx";

interface ActionListProps {
  projectId: string;
  receipts: Receipt[];
  /** The id of the one whose page this is. */
  current?: string;
}

export function ActionList({ projectId, receipts, current }: ActionListProps): ReactNode {
  if (receipts.length === 0) return null;
  return (
    <ul className="-mx-2">
      {receipts.map((receipt) => (
        <li key={receipt.action_id}>
          <Link
            href={projectPath(projectId, "receipts", receipt.action_id)}
            aria-current={receipt.action_id === current ? "page" : undefined}
            className="flex h-7 items-center gap-2 rounded px-2 hover:bg-hover aria-[current]:bg-canvas aria-[current]:font-semibold"
          >
            <span className="flex-1 truncate">
              <Headline receipt={receipt} />
            </span>
            <span className="text-xs font-normal text-muted">
              <Time at={receipt.created_at} />
            </span>
            <Marks receipt={receipt} />
            <StatusBadge status={receipt.status} />
          </Link>
        </li>
      ))}
    </ul>
  );
}

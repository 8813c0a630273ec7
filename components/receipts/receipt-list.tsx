"use client";
import { ReceiptText, SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Byline, Headline } from "@/components/actions/headline.tsx";
import { StatusBadge } from "@/components/actions/status.tsx";
import { get } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectApi, projectPath, searchPath, withQuery } from "@/components/data/paths.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { FirstSteps } from "@/components/onboarding/first-steps.tsx";
import { buttonClass } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { Page } from "@/lib/platform/fields.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";

interface ReceiptListProps {
  projectId: string;
  search: { q: string; cursor?: string; limit: number };
  start: Packed<Page<Receipt>>;
}

export function ReceiptList({ projectId, search: { q, cursor, limit }, start }: ReceiptListProps): ReactNode {
  const path = withQuery(projectApi(projectId, "receipts"), { q, cursor, limit: `${limit}` });
  const [{ items, next_cursor }, setPage] = useState(() => unpack(start));
  useReloading(projectId, async (signal) => setPage(await get<Page<Receipt>>(path, signal)));
  const searchLink = (label: string, query: string, from?: string): ReactNode => (
    <Link href={searchPath(projectId, query, from)} className={buttonClass()}>
      {label}
    </Link>
  );

  if (items.length === 0) {
    return q || cursor ? (
      <EmptyState icon={SearchX} title="No receipt matches" actions={searchLink("Clear the search", "")}>
        A receipt must have every word that you give. Try fewer words, or remove a filter.
      </EmptyState>
    ) : (
      <EmptyState icon={ReceiptText} title="No receipts yet" actions={<FirstSteps />}>
        Every action that an agent asks for leaves a receipt here, whether it ran or not.
      </EmptyState>
    );
  }
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <ul aria-label="Receipts">
        {items.map((receipt) => (
          <li key={receipt.action_id} className="border-b">
            <Link
              href={projectPath(projectId, "receipts", receipt.action_id)}
              className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-0.5 px-4 py-2.5 -outline-offset-2 hover:bg-canvas md:px-5 lg:grid-cols-[8.5rem_minmax(0,1fr)_minmax(0,1fr)_6rem]"
            >
              <span className="truncate font-medium">
                <Headline receipt={receipt} />
              </span>
              <span className="flex max-lg:justify-end lg:order-first">
                <StatusBadge status={receipt.status} />
              </span>
              <span className="truncate text-muted">
                <Byline receipt={receipt} />
              </span>
              <span className="text-right text-xs text-muted">
                <Time at={receipt.created_at} />
              </span>
            </Link>
          </li>
        ))}
      </ul>
      {(cursor || next_cursor) && (
        <nav aria-label="Pages" className="flex justify-center gap-2 p-4">
          {cursor && searchLink("Newest", q)}
          {next_cursor && searchLink("Older", q, next_cursor)}
        </nav>
      )}
    </div>
  );
}

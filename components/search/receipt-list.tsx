"use client";
import { ReceiptText, SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Byline, Headline } from "@/components/actions/headline.tsx";
import { Marks, StatusBadge } from "@/components/actions/status.tsx";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectApi, projectPath, withQuery } from "@/components/data/paths.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { FirstSteps } from "@/components/onboarding/first-steps.tsx";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { answerersOf } from "@/lib/receipts/answerers.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { Found } from "@/lib/search/search-receipts.ts";
import { addressPath, type Address } from "./address.ts";
import { followIndex } from "./follow-index.ts";

interface ReceiptListProps {
  projectId: string;
  address: Address;
  limit: number;
  start: Packed<Found>;
  isLive: boolean;
  /** Shown above the receipts, when there are any. */
  children: ReactNode;
}

export function ReceiptList({
  projectId,
  address,
  limit,
  start,
  isLive,
  children,
}: ReceiptListProps): ReactNode {
  const [found, setFound] = useState(() => unpack(start));
  const { items, hint, indexed } = found;
  const path = withQuery(projectApi(projectId, "receipts"), {
    ...address,
    limit: `${limit}`,
    partial: "true",
  });
  return (
    <>
      {(isLive || indexed !== undefined) && <Tail projectId={projectId} path={path} onFound={setFound} />}
      {indexed !== undefined && (
        <div className="px-4 pt-3 md:px-5">
          <Notice tone="warn" role="status">
            The search index is catching up, and is {Math.floor(indexed * 100)}% done. Newer receipts will
            appear as it goes.
          </Notice>
        </div>
      )}
      {items.length > 0 ? (
        <>
          {children}
          <Rows projectId={projectId} address={address} found={found} />
        </>
      ) : address.q || address.cursor ? (
        <EmptyState
          icon={SearchX}
          title="No receipt matches"
          actions={<ButtonLink href={addressPath(projectId, { q: "" })}>Clear the search</ButtonLink>}
        >
          <VisibleText
            text={
              hint ?? "A receipt must have every word that you give. Try fewer words, or remove a filter."
            }
          />
        </EmptyState>
      ) : (
        <EmptyState icon={ReceiptText} title="No receipts yet" actions={<FirstSteps />}>
          Every action that an agent asks for leaves a receipt here, whether it ran or not.
        </EmptyState>
      )}
    </>
  );
}

/** Reads the page again whenever the project changes, for as long as it is mounted. */
function Tail({
  projectId,
  path,
  onFound,
}: {
  projectId: string;
  path: string;
  onFound(found: Found): void;
}): null {
  // While the index catches up, each answer waits a moment for it.
  useReloading(projectId, (signal) => followIndex(path, signal, { spacingMs: 0, onAnswer: onFound }));
  return null;
}

function Rows({
  projectId,
  address,
  found,
}: Pick<ReceiptListProps, "projectId" | "address"> & { found: Found }): ReactNode {
  const { items, next_cursor } = found;
  const from = (cursor?: string): string => addressPath(projectId, { ...address, cursor });
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <ul aria-label="Receipts">
        {items.map((receipt) => (
          <li key={receipt.action_id} className="border-b">
            <Link
              href={projectPath(projectId, "receipts", receipt.action_id)}
              className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-0.5 px-4 py-2.5 -outline-offset-2 hover:bg-canvas md:px-5 lg:grid-cols-[8.5rem_minmax(0,2fr)_minmax(0,3fr)_6rem]"
            >
              <span className="flex items-center gap-2">
                <span className="truncate font-medium">
                  <Headline receipt={receipt} />
                </span>
                <Marks receipt={receipt} />
              </span>
              <span className="flex max-lg:justify-end lg:order-first">
                <StatusBadge status={receipt.status} />
              </span>
              <span className="truncate text-muted">
                <Byline receipt={receipt} />
                <Answerers receipt={receipt} />
              </span>
              <span className="text-right text-xs text-muted">
                <Time at={receipt.created_at} />
              </span>
            </Link>
          </li>
        ))}
      </ul>
      <Pager cursor={address.cursor} next={next_cursor} pathFrom={from} />
    </div>
  );
}

function Answerers({ receipt }: { receipt: Receipt }): ReactNode {
  const names = answerersOf(receipt).join(" and ");
  return names && <VisibleText text={` · answered by ${names}`} />;
}

"use client";
import { Download, Pause, Radio } from "lucide-react";
import { useRouter } from "next/navigation";
import { useOptimistic, useState, useTransition, type ReactNode } from "react";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { ImportDialog } from "@/components/imports/import-dialog.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Menu, MenuItem } from "@/components/ui/menu.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Page } from "@/components/ui/page.tsx";
import type { SavedSearch } from "@/lib/search/saved-searches.ts";
import type { Found } from "@/lib/search/search-receipts.ts";
import { addressPath, hasTimes, ownZone, withRange, type Address } from "./address.ts";
import { StatusMenu, TimeMenu } from "./filter-menus.tsx";
import { Histogram } from "./histogram.tsx";
import { ReceiptList } from "./receipt-list.tsx";
import { SavedSearches } from "./saved-searches.tsx";
import { SearchBox } from "./search-box.tsx";

const FORMATS = { csv: "CSV, for a spreadsheet", jsonl: "JSON Lines" };

export type Results = { start: Packed<Found>; limit: number } | { problem: string };

interface SearchPageProps {
  projectId: string;
  address: Address;
  results: Results;
  saved: Packed<SavedSearch[]>;
  mayShare: boolean;
}

/** The search lives in the address, so it can be shared, and Back returns to the one before. */
export function SearchPage({ projectId, address, results, saved, mayShare }: SearchPageProps): ReactNode {
  const router = useRouter();
  const [searching, startSearching] = useTransition();
  const [query, showQuery] = useOptimistic(address.q);
  const [isLive, setLive] = useState(true);
  const onSearch = (q: string, zone = address.tz ?? ownZone()): void =>
    startSearching(() => {
      showQuery(q);
      // The zone goes along with dates, so that a link means the same to whoever opens it.
      router.push(addressPath(projectId, { q, tz: hasTimes(q) ? zone : undefined }));
    });
  const { q, tz } = address;

  const actions = (
    <div className="flex items-center">
      <Button
        look="quiet"
        aria-pressed={isLive}
        icon={isLive ? <Radio className="text-good" /> : <Pause />}
        onClick={() => setLive(!isLive)}
      >
        {isLive ? "Live" : "Paused"}
      </Button>
      <SavedSearches {...{ projectId, address, mayShare, onSearch }} saved={unpack(saved)} />
      <ImportDialog />
      <Menu
        align="end"
        trigger={
          <Button look="quiet" icon={<Download />} disabled={"problem" in results}>
            <span className="max-sm:sr-only">Export</span>
          </Button>
        }
      >
        {Object.entries(FORMATS).map(([format, label]) => (
          <MenuItem key={format} asChild>
            <a download href={withQuery(projectApi(projectId, "receipts", "export"), { q, tz, format })}>
              {label}
            </a>
          </MenuItem>
        ))}
      </Menu>
    </div>
  );
  return (
    <Page title="Receipts" actions={actions}>
      <div className="flex shrink-0 flex-wrap items-start gap-2 border-b px-4 py-3 md:px-5">
        <SearchBox {...{ projectId, query, searching, onSearch }} />
        <TimeMenu query={query} onSearch={onSearch} />
        <StatusMenu query={query} onSearch={onSearch} />
      </div>
      {"problem" in results ? (
        <div className="p-4 md:px-5">
          <ErrorNotice message={results.problem} />
        </div>
      ) : (
        <ReceiptList key={addressPath(projectId, address)} {...{ projectId, address, isLive }} {...results}>
          <Histogram
            key={`${isLive}`}
            {...{ projectId, address, isLive }}
            onRange={(range) => onSearch(withRange(q, range))}
          />
        </ReceiptList>
      )}
    </Page>
  );
}

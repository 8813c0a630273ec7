"use client";
import { useRouter } from "next/navigation";
import { useTransition, type ReactNode } from "react";
import { withQuery } from "@/components/data/paths.ts";
import { INPUT } from "@/components/ui/field.tsx";
import { ProgressBar } from "@/components/ui/progress-bar.tsx";

interface SearchBarProps {
  label: string;
  path: string;
  /** What the address holds now. */
  query: { q: string } & Record<string, string | undefined>;
  /** Filter chips. */
  children?: ReactNode;
}

/** The search lives in the address, and follows the typing. */
export function SearchBar({ label, path, query, children }: SearchBarProps): ReactNode {
  const router = useRouter();
  const [searching, startSearching] = useTransition();
  return (
    <div role="search" className="flex shrink-0 flex-wrap items-center gap-2 border-b px-4 py-3 md:px-5">
      {searching && <ProgressBar />}
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        defaultValue={query.q}
        maxLength={500}
        className={`${INPUT} md:flex-1 md:basis-56`}
        onChange={({ target }) =>
          startSearching(() => router.replace(withQuery(path, { ...query, q: target.value })))
        }
      />
      {children}
    </div>
  );
}

"use client";
import { ListFilter, LoaderCircle, Search, X } from "lucide-react";
import { useRouter } from "next/navigation";
import { useOptimistic, useRef, useState, useTransition, type ReactNode } from "react";
import { STATUSES } from "@/components/actions/status.tsx";
import { searchPath } from "@/components/data/paths.ts";
import { Button } from "@/components/ui/button.tsx";
import { Kbd } from "@/components/ui/kbd.tsx";
import { Menu, MenuCheck } from "@/components/ui/menu.tsx";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { joinQuery, splitQuery, type Filter } from "@/lib/receipts/query-syntax.ts";

function isSame(one: Filter, other: Filter): boolean {
  return one.name === other.name && one.value === other.value;
}

/** The search lives in the address. Its filters show as chips, and its words stay in the box. */
export function SearchBox({ projectId, query }: { projectId: string; query: string }): ReactNode {
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const [searching, startSearching] = useTransition();
  const [shownQuery, showQuery] = useOptimistic(query);
  const { text, filters } = splitQuery(shownQuery);
  const [draft, setDraft] = useState({ from: text, text });
  if (draft.from !== text) setDraft({ from: text, text });
  useShortcuts({ "/": () => input.current?.focus() });

  const search = (kept: Filter[]): void => {
    const typed = splitQuery(draft.text);
    const added = typed.filters.filter((filter) => !kept.some((other) => isSame(filter, other)));
    const next = joinQuery(typed.text, [...kept, ...added]);
    setDraft({ from: text, text: typed.text });
    startSearching(() => {
      showQuery(next);
      router.push(searchPath(projectId, next));
    });
  };
  const remove = (filter: Filter): void => search(filters.filter((other) => !isSame(filter, other)));

  return (
    <form
      role="search"
      className="flex shrink-0 items-start gap-2 border-b px-4 py-3 md:px-5"
      onSubmit={(event) => {
        event.preventDefault();
        search(filters);
      }}
    >
      <div className="flex min-h-9 min-w-0 flex-1 flex-wrap items-center gap-x-1.5 gap-y-1 rounded-md border border-edge px-2 py-0.75 -outline-offset-1 outline-accent has-[input:focus]:outline-2 md:min-h-8">
        {searching ? <LoaderCircle className="animate-spin text-muted" /> : <Search className="text-muted" />}
        {filters.map((filter, place) => (
          <button
            key={place}
            type="button"
            onClick={() => remove(filter)}
            className="flex h-6 max-w-full items-center gap-1 rounded bg-accent-soft px-1.5 text-xs font-medium text-accent"
          >
            <span className="sr-only">Remove the filter</span>
            <span className="truncate">
              {filter.name}: <VisibleText text={filter.value} />
            </span>
            <X className="size-3" />
          </button>
        ))}
        <input
          ref={input}
          name="q"
          aria-label="Search receipts"
          aria-keyshortcuts="/"
          placeholder={filters.length > 0 ? "Search" : "Search, or filter with agent: capability: run:"}
          enterKeyHint="search"
          autoComplete="off"
          spellCheck={false}
          value={draft.text}
          onChange={({ target }) => setDraft({ from: text, text: target.value })}
          onKeyDown={({ key, repeat }) => {
            const last = filters.at(-1);
            if (key === "Backspace" && !repeat && draft.text === "" && last) remove(last);
          }}
          className="h-6 w-0 min-w-20 flex-1 text-base text-ellipsis outline-none placeholder:text-muted md:text-sm"
        />
        <span className="flex text-muted">
          <Kbd>{draft.text === text ? "/" : "Enter"}</Kbd>
        </span>
      </div>
      <Menu align="end" trigger={<Button icon={<ListFilter />}>Status</Button>}>
        {Object.entries(STATUSES).map(([value, { label, icon: Icon }]) => {
          const filter = { name: "status", value };
          const isOn = filters.some((other) => isSame(filter, other));
          return (
            <MenuCheck
              key={value}
              checked={isOn}
              onSelect={() => (isOn ? remove(filter) : search([...filters, filter]))}
            >
              <Icon className="text-muted" />
              {label}
            </MenuCheck>
          );
        })}
      </Menu>
    </form>
  );
}

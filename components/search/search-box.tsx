"use client";
import clsx from "clsx";
import { LoaderCircle, Search, X } from "lucide-react";
import { useId, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { Kbd } from "@/components/ui/kbd.tsx";
import { Time } from "@/components/ui/time.tsx";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { splitQuery, type Clause } from "@/lib/search/language/syntax.ts";
import { useCompletions, type Completion } from "./use-completions.ts";

interface SearchBoxProps {
  projectId: string;
  query: string;
  searching: boolean;
  onSearch(query: string): void;
}

function divide(query: string): { filters: Clause[]; text: string } {
  const clauses = splitQuery(query);
  const filters = clauses.filter(({ parts }) => parts.some(({ name }) => name !== undefined));
  const words = clauses.filter((clause) => !filters.includes(clause));
  return { filters, text: words.map(({ written }) => written).join(" ") };
}

/** A search's filters show as chips, and its words stay in the box. */
export function SearchBox({ projectId, query, searching, onSearch }: SearchBoxProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  const { text, filters } = divide(query);
  const [draft, setDraft] = useState({ from: text, text });
  if (draft.from !== text) setDraft({ from: text, text });
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const completions = useCompletions(projectId, draft.text, isOpen);
  useShortcuts({ "/": () => input.current?.focus() });

  const type = (typed: string, open = true): void => {
    setDraft({ from: text, text: typed });
    setOpen(open);
    setActive(-1);
  };
  const search = (kept: Clause[], typed = draft.text): void => {
    const added = divide(typed);
    type(added.text, false);
    const chips = new Set([...kept, ...added.filters].map(({ written }) => written));
    onSearch([...chips, added.text].join(" ").trim());
  };
  const remove = (filter: Clause): void => search(filters.filter((other) => other !== filter));
  const take = ({ text, isWhole }: Completion): void => (isWhole ? search(filters, text) : type(text));

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, repeat } = event;
    if (event.nativeEvent.isComposing) return;
    const chosen = completions[active];
    const last = filters.at(-1);
    if (key === "ArrowDown" || key === "ArrowUp") {
      const count = Math.max(completions.length, 1);
      setOpen(true);
      setActive(key === "ArrowDown" ? (active + 1) % count : (Math.max(active, 0) + count - 1) % count);
    } else if (chosen && (key === "Enter" || key === "Tab")) take(chosen);
    else if (key === "Escape") type(draft.text, false);
    else if (key === "Backspace" && !repeat && draft.text === "" && last) remove(last);
    else return;
    event.preventDefault();
  };

  return (
    <form
      role="search"
      className="relative flex min-h-9 min-w-0 flex-1 basis-80 flex-wrap items-center gap-x-1.5 gap-y-1 rounded-md border border-edge px-2 py-0.75 -outline-offset-1 outline-accent has-[input:focus]:outline-2 md:min-h-8"
      onSubmit={(event) => {
        event.preventDefault();
        search(filters);
      }}
    >
      {searching ? <LoaderCircle className="animate-spin text-muted" /> : <Search className="text-muted" />}
      {filters.map((filter) => (
        <button
          key={filter.start}
          type="button"
          onClick={() => remove(filter)}
          className="flex h-6 max-w-full items-center gap-1 rounded bg-accent-soft px-1.5 text-xs font-medium text-accent"
        >
          <span className="sr-only">Remove the filter</span>
          <span className="truncate">
            <ChipText filter={filter} />
          </span>
          <X className="size-3" />
        </button>
      ))}
      <input
        ref={input}
        name="q"
        role="combobox"
        aria-label="Search receipts"
        aria-keyshortcuts="/"
        aria-autocomplete="list"
        aria-expanded={completions.length > 0}
        aria-controls={listId}
        aria-activedescendant={completions[active] && `${listId}-${active}`}
        placeholder={filters.length > 0 ? "Search" : "Search, or filter: status:blocked args.amount>100"}
        enterKeyHint="search"
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        value={draft.text}
        onChange={({ target }) => type(target.value)}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={onKeyDown}
        className="h-6 w-0 min-w-20 flex-1 text-base text-ellipsis outline-none placeholder:text-muted md:text-sm"
      />
      <span className="flex text-muted">
        <Kbd>{draft.text === text ? "/" : "Enter"}</Kbd>
      </span>
      <ul
        id={listId}
        role="listbox"
        aria-label="Suggestions"
        hidden={completions.length === 0}
        // The box keeps the focus.
        onMouseDown={(event) => event.preventDefault()}
        className="card absolute top-full left-0 z-30 mt-1 max-h-80 w-full max-w-lg overflow-y-auto p-1 shadow-lg"
      >
        {completions.map((completion, place) => (
          <li
            key={completion.label}
            ref={(item) => void (place === active && item?.scrollIntoView({ block: "nearest" }))}
            id={`${listId}-${place}`}
            role="option"
            aria-selected={place === active}
            onClick={() => take(completion)}
            className={clsx(
              "flex h-9 cursor-pointer items-center justify-between gap-4 rounded px-2 hover:bg-hover md:h-8",
              place === active && "bg-hover",
            )}
          >
            <span className={clsx("truncate font-mono text-xs", completion.meaning && "shrink-0")}>
              <VisibleText text={completion.label} />
            </span>
            <span className="truncate text-xs text-muted">{completion.meaning}</span>
          </li>
        ))}
      </ul>
    </form>
  );
}

function ChipText({ filter: { written, parts } }: { filter: Clause }): ReactNode {
  const [, name, instant = ""] = /^(after|before):([\d-]+T[\d:.]+Z)$/.exec(written) ?? [];
  if (!Number.isNaN(Date.parse(instant))) {
    return (
      <>
        {name}: <Time at={instant} precise />
      </>
    );
  }
  return <VisibleText text={parts.length === 1 ? written.replace(/^([^:"]+):/, "$1: ") : written} />;
}

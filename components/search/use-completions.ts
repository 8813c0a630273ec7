import { useEffect, useState } from "react";
import { get } from "@/components/data/api.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import type { Page } from "@/lib/platform/fields.ts";
import { FIELD_ROOTS, filterNamed, FILTERS, isFieldPath } from "@/lib/search/language/filters.ts";
import { splitQuery, writeFilter } from "@/lib/search/language/syntax.ts";

const TYPING_MS = 80;
const TIMES = ["today", "yesterday", "1h", "24h", "7d", "30d"];

export interface Completion {
  label: string;
  meaning?: string;
  /** The whole text of the box once it is taken. */
  text: string;
  /** It ends a filter, so the search can start. */
  isWhole: boolean;
}

interface Offer {
  /** What the console is asked, when only it knows the values. */
  ask?: { filter: string; start: string };
  completions(values: string[]): Completion[];
}

/** For the end of what was typed. */
function offerFor(typed: string): Offer {
  const clause = splitQuery(typed).at(-1);
  const part =
    clause && clause.start + clause.written.length === typed.length ? clause.parts.at(-1) : undefined;
  const { name, written = "", values = [], operator } = part ?? {};
  const before = typed.slice(0, typed.length - written.length);

  if (name === undefined) {
    if (written.includes(".") && isFieldPath(written)) {
      return {
        ask: { filter: "has", start: written },
        completions: (paths) =>
          paths.map((path) => ({ label: path, text: `${before}${path}:`, isWhole: false })),
      };
    }
    const starts = [
      ...Object.entries(FIELD_ROOTS).map(([root, meaning]) => ({ label: `${root}.`, meaning })),
      ...Object.entries(FILTERS).map(([filter, { takes, meaning }]) => ({
        label: filter + (takes === "duration" || filter === "risk" ? ">" : ":"),
        meaning,
      })),
    ];
    const fitting = starts.filter(({ label }) => label.startsWith(written.toLowerCase()));
    const offered = part || typed === "" ? fitting : [];
    return {
      completions: () => offered.map((start) => ({ ...start, text: before + start.label, isWhole: false })),
    };
  }

  const kind = filterNamed(name);
  const isNext = written.endsWith(",");
  const start = isNext ? "" : (values.at(-1)?.text ?? "");
  const earlier = values.slice(0, isNext ? undefined : -1).map(({ text }) => text);
  const completions = (found: string[]): Completion[] =>
    found.map((label) => ({
      label,
      text: `${before}:${[...earlier, label].map((value) => writeFilter("", value).slice(1)).join()}`,
      isWhole: true,
    }));
  const known = kind?.takes === "time" ? TIMES : kind?.values;
  if (operator !== ":" || !written.startsWith(":")) return { completions: () => [] };
  if (known)
    return { completions: () => completions(known.filter((value) => value.startsWith(start.toLowerCase()))) };
  const hasValues = kind?.takes === "name" || kind?.takes === "path" || isFieldPath(name);
  return { ask: hasValues ? { filter: name, start } : undefined, completions };
}

export function useCompletions(projectId: string, typed: string, isWanted: boolean): Completion[] {
  const { ask, completions } = offerFor(typed);
  const path = isWanted && ask ? withQuery(projectApi(projectId, "receipts", "values"), ask) : undefined;
  const [answer, setAnswer] = useState<{ path: string; items: string[] }>();
  useEffect(() => {
    if (!path) return;
    const leaving = new AbortController();
    const timer = setTimeout(() => {
      // The search itself says what is wrong, so a failure here only means no suggestions.
      get<Page<string>>(path, leaving.signal).then(
        ({ items }) => setAnswer({ path, items }),
        () => {},
      );
    }, TYPING_MS);
    return () => {
      clearTimeout(timer);
      leaving.abort();
    };
  }, [path]);
  return isWanted ? completions(answer && answer.path === path ? answer.items : []) : [];
}

import { useCallback, useEffect, useRef, useState, type ReactNode } from "react";
import { ask } from "@/components/pawprints/analysis/analyst.ts";
import type { Analysed } from "@/components/pawprints/analysis/use-analysis.ts";
import type { Draft } from "@/components/pawprints/draft/draft.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { INPUT } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { Toast } from "@/components/ui/toast.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { BOUNDARIES } from "@/lib/pawprints/boundaries.ts";
import type { Move } from "@/lib/pawprints/move.ts";
import type { Boundary } from "@/sdk/src/core/pawprint/pawprint.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { BoardCard, DRAGGED_NAME } from "./board-card.tsx";
import { LANES } from "./lanes.ts";
import type { ShowLine } from "./line-button.tsx";

const FILTER_FROM = 10;
const SHOWN_MS = 5_000;
const MS_TO_READ_A_LETTER = 80;

interface Outcome {
  key: number;
  text: string;
  tone: "good" | "warn" | "bad";
  undo?: () => void;
}

interface BoardProps {
  draft: Draft;
  analysed: Analysed;
  readOnly: boolean;
  onShow: ShowLine;
}

export function Board({ draft, analysed, readOnly, onShow }: BoardProps): ReactNode {
  const { outline, errors, overruled } = analysed;
  const cards = outline?.cards;
  const [filter, setFilter] = useState("");
  const [outcome, setOutcome] = useState<Outcome>();
  const lanes = useRef<HTMLDivElement>(null);
  const moved = useRef<string>(undefined);

  const move = useCallback(
    async (name: string, to: Boundary): Promise<void> => {
      try {
        let before: string, after: Move;
        // The text may change while the move is worked out.
        do after = await ask("move", (before = draft.text), name, to);
        while (before !== draft.text);
        moved.current = name;
        draft.change(after.source);
        const undo = (): void => void (draft.text === after.source && draft.change(before));
        const text = [`Moved ${name} to ${LANES[to].label}.`, ...after.notes].join(" ");
        setOutcome({ key: Date.now(), text, tone: after.notes.length > 0 ? "warn" : "good", undo });
      } catch (error) {
        setOutcome({ key: Date.now(), text: messageOf(error), tone: "bad" });
      }
    },
    [draft],
  );
  // The card is made anew in its lane, and the keyboard must not lose its place.
  useEffect(() => {
    if (moved.current === undefined || document.activeElement !== document.body) return;
    lanes.current?.querySelector<HTMLElement>(`[data-name="${CSS.escape(moved.current)}"]`)?.focus();
    moved.current = undefined;
  }, [cards]);

  const onMove = readOnly || errors.length > 0 ? undefined : move;
  const shown = cards?.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase())) ?? [];
  const notes = new Map<string | undefined, string[]>();
  for (const { capability, message } of overruled)
    notes.set(capability, [...(notes.get(capability) ?? []), message]);
  return (
    <div ref={lanes} className="space-y-3">
      {errors.length > 0 && (
        <Notice tone="warn">The board follows the text again once its errors are fixed.</Notice>
      )}
      {(filter || (cards?.length ?? 0) >= FILTER_FROM) && (
        <input
          type="search"
          aria-label="Find a capability"
          placeholder="Find a capability"
          className={INPUT}
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      {BOUNDARIES.map((boundary) => {
        const { label, meaning, tone, icon } = LANES[boundary];
        const own = shown.filter((card) => card.boundary === boundary);
        return (
          <section
            key={boundary}
            aria-label={label}
            onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED_NAME) && event.preventDefault()}
            onDrop={({ dataTransfer }) => {
              const name = dataTransfer.getData(DRAGGED_NAME);
              if (!own.some((card) => card.name === name)) void onMove?.(name, boundary);
            }}
            className="rounded-lg bg-canvas p-2"
          >
            <h2 className="flex items-center gap-2 px-1 text-xs text-muted">
              <Badge tone={tone} icon={icon}>
                {label}
              </Badge>
              {meaning}
              <span className="ml-auto">{own.length}</span>
            </h2>
            <ul className="mt-2 space-y-1.5 empty:hidden">
              {own.map((card) => (
                <BoardCard
                  key={card.name}
                  card={card}
                  notes={notes.get(card.name) ?? []}
                  onMove={onMove}
                  onShow={onShow}
                />
              ))}
            </ul>
          </section>
        );
      })}
      {cards?.length === 0 && (
        <p className="text-muted">List some capabilities in the text, or start from a template.</p>
      )}
      {outcome && (
        <Toast
          key={outcome.key}
          tone={outcome.tone}
          shownMs={SHOWN_MS + outcome.text.length * MS_TO_READ_A_LETTER}
        >
          <VisibleText text={outcome.text} />{" "}
          {outcome.undo && (
            <button
              type="button"
              className="link"
              onClick={() => {
                outcome.undo?.();
                setOutcome(undefined);
              }}
            >
              Undo
            </button>
          )}
        </Toast>
      )}
    </div>
  );
}

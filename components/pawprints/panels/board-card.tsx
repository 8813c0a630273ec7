import { FileLock } from "lucide-react";
import { memo, type ReactNode } from "react";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Card } from "@/lib/pawprints/board.ts";
import { BOUNDARIES } from "@/lib/pawprints/boundaries.ts";
import type { Boundary } from "@/sdk/src/core/pawprint/pawprint.ts";
import { LANES } from "./lanes.ts";
import { LineButton, type ShowLine } from "./line-button.tsx";

export const DRAGGED_NAME = "application/x-pawly-capability";

interface BoardCardProps {
  card: Card;
  /** Where the agent's file is stricter. */
  notes: string[];
  /** Left out when it can't be moved. */
  onMove?: (name: string, to: Boundary) => void;
  onShow: ShowLine;
}

function BoardCardView({ card, notes, onMove, onShow }: BoardCardProps): ReactNode {
  const { name, description, boundary, by, line, exceptions } = card;
  return (
    <li
      data-name={name}
      tabIndex={-1}
      draggable={Boolean(onMove)}
      onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_NAME, name)}
      className="card px-3 py-2 wrap-anywhere [contain-intrinsic-size:auto_4rem] [content-visibility:auto]"
    >
      <div className="flex flex-wrap items-start gap-x-2 gap-y-1">
        <div className="min-w-0 flex-1 basis-36">
          <code className="font-medium">
            <VisibleText text={name} />
          </code>
          <p className="text-xs leading-5 text-muted">
            {description && <VisibleText text={description} />}
            {by && (
              <span className="block">
                By <VisibleText text={by} /> <LineButton line={line} onShow={onShow} />
              </span>
            )}
          </p>
        </div>
        <div className="flex gap-1">
          {BOUNDARIES.filter((other) => onMove && other !== boundary).map((other) => (
            <button
              key={other}
              type="button"
              aria-label={`Move ${name} to ${LANES[other].label}`}
              onClick={() => onMove?.(name, other)}
              className="h-8 rounded-md border px-2 text-xs font-medium whitespace-nowrap text-muted hover:bg-hover hover:text-ink md:h-6"
            >
              {BOUNDARIES.indexOf(other) < BOUNDARIES.indexOf(boundary) ? "↑" : "↓"} {LANES[other].label}
            </button>
          ))}
        </div>
      </div>
      {exceptions.map((exception, place) => (
        <p key={place} className="text-xs leading-5">
          <span className="font-medium">{LANES[exception.boundary].label}</span> when{" "}
          <code>
            <VisibleText text={exception.when} />
          </code>{" "}
          <LineButton line={exception.line} onShow={onShow} />
        </p>
      ))}
      {notes.map((note, place) => (
        <p key={place} className="mt-1 flex gap-1.5 text-xs text-warn">
          <FileLock />
          <VisibleText text={note} />
        </p>
      ))}
    </li>
  );
}

/** Each check of the text makes new cards, of which nearly all are as before. */
export const BoardCard = memo(
  BoardCardView,
  (one, other) =>
    one.onMove === other.onMove &&
    one.onShow === other.onShow &&
    JSON.stringify([one.card, one.notes]) === JSON.stringify([other.card, other.notes]),
);

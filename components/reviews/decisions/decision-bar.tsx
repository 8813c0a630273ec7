"use client";
import clsx from "clsx";
import { Check, Pencil, Ticket, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { headlineOf } from "@/components/actions/headline.tsx";
import { GrantDialog } from "@/components/grants/grant-dialog.tsx";
import { useDraft } from "@/components/reviews/drafts.ts";
import { Button, type ButtonProps } from "@/components/ui/button.tsx";
import { Kbd } from "@/components/ui/kbd.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { useEver } from "@/components/ui/use-ever.ts";
import { useHydrated } from "@/components/ui/use-hydrated.ts";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";
import { useTask } from "@/components/ui/use-task.ts";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { RemarkBox } from "../remark-box.tsx";
import { EditDialog } from "./edit-dialog.tsx";
import { useAnswer, type AnswerDialogProps, type AnswerHandlers, type Verdict } from "./use-answer.ts";
import { useSeen } from "./use-seen.ts";

type Move = Verdict | "edit" | "grant";

const TOO_SOON = "Not decided: this request had only just appeared. Read it, then answer again.";

interface DecisionBarProps extends AnswerHandlers {
  review: ReviewDetail;
  cameByItself: boolean;
  /** Says why a key or a click did nothing, without moving the buttons. */
  onIgnored: (why: string) => void;
}

function opensDialog(move: Move): move is "edit" | "grant" {
  return move === "edit" || move === "grant";
}

function obstacleTo(
  move: Move,
  { status, erased, cannot_approve, cannot_grant }: ReviewDetail,
): string | undefined {
  if (status === "in_doubt" && !erased) return "This action has started already. Settle it instead.";
  if (status !== "pending") return "This request no longer waits for review.";
  if (move === "reject") return undefined;
  return move === "grant" ? (cannot_approve?.message ?? cannot_grant) : cannot_approve?.message;
}

/** Give it the action's id as its `key`, so that neither the focus nor an error passes to the next request. */
export function DecisionBar({ review, cameByItself, onIgnored, ...handlers }: DecisionBarProps): ReactNode {
  const [bar, setBar] = useState<HTMLElement | null>(null);
  const [note, setNote] = useDraft(review.action_id, "note", "");
  const [latest, setLatest] = useState<Move>();
  const { run, busy, error } = useTask();
  const { seen, hurried } = useSeen(cameByItself);
  const hydrated = useHydrated();
  const answer = useAnswer(review, note, handlers);
  const everWaited = useEver(review.status === "pending");

  const make = (move: Move, isHeldKey = false): void => {
    if (busy) return move === latest ? undefined : onIgnored("Your last answer is still on its way.");
    // On a narrow screen, the list may be showing in the request's place.
    if (!bar?.offsetParent && everWaited) return onIgnored("Open a request to decide it.");
    const obstacle = obstacleTo(move, review);
    if (obstacle) return onIgnored(obstacle);
    if (opensDialog(move)) return setLatest(move);
    if (isHeldKey) return onIgnored("Not decided: a held key answers only once.");
    if (!seen) {
      hurried();
      return onIgnored(TOO_SOON);
    }
    setLatest(move);
    run(() =>
      answer({ decision: move }).catch((thrown: unknown) => {
        if (bar?.isConnected) throw thrown;
        // The reviewer has moved on, and would never see an error shown here.
        onIgnored(`Your answer to “${headlineOf(review).slice(0, 80)}” didn't count. ${messageOf(thrown)}`);
      }),
    );
  };
  useShortcuts({
    a: ({ repeat }) => make("approve", repeat),
    r: ({ repeat }) => make("reject", repeat),
    e: () => make("edit"),
    g: () => make("grant"),
  });

  if (!everWaited) return null;
  const buttonFor = (move: Move, label: string, key: string, more: ButtonProps): ReactNode => (
    <Button
      aria-keyshortcuts={key}
      // Not `disabled`, so that a click can be told why.
      aria-disabled={!seen || obstacleTo(move, review) !== undefined}
      disabled={!hydrated}
      busy={busy && latest === move}
      className={clsx(!opensDialog(move) && "max-sm:grow")}
      {...more}
    >
      <span className={clsx(opensDialog(move) && "max-sm:sr-only")}>{label}</span> <Kbd>{key}</Kbd>
    </Button>
  );
  const dialogFor = (move: Move): Omit<AnswerDialogProps, "trigger"> => ({
    review,
    answer,
    open: latest === move,
    onOpenChange: (open) => (open ? make(move) : setLatest(undefined)),
  });
  return (
    <div ref={setBar} className="shrink-0 border-t">
      <div className="mx-auto max-w-3xl space-y-2 px-4 py-3 md:px-8">
        <ErrorNotice message={error} />
        {/* It stays when the request is decided elsewhere: what is being typed must not turn into shortcuts. */}
        <RemarkBox
          label="Note"
          shortcut="N"
          placeholder="Add a note for the agent"
          value={note}
          onChange={setNote}
        />
        <div className="flex flex-wrap gap-2">
          <EditDialog {...dialogFor("edit")} trigger={buttonFor("edit", "Edit", "E", { icon: <Pencil /> })} />
          <GrantDialog
            {...dialogFor("grant")}
            trigger={buttonFor("grant", "Allow the like", "G", { icon: <Ticket /> })}
          />
          <span className="flex-1 max-sm:hidden" />
          {buttonFor("reject", "Reject", "R", { icon: <X />, onClick: () => make("reject") })}
          {buttonFor("approve", "Approve", "A", {
            icon: <Check />,
            look: "primary",
            onClick: () => make("approve"),
          })}
        </div>
      </div>
    </div>
  );
}

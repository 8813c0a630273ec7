"use client";
import { Check, X } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { Button, type ButtonProps } from "@/components/ui/button.tsx";
import { INPUT } from "@/components/ui/field.tsx";
import { Kbd } from "@/components/ui/kbd.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";
import { useTask } from "@/components/ui/use-task.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { MAX_NOTE_LENGTH } from "@/sdk/src/core/protocol/limits.ts";
import { useSeen } from "./use-seen.ts";

type Verdict = "approve" | "reject";

interface DecisionBarProps {
  projectId: string;
  receipt: Receipt;
  opened: boolean;
  /** Unsent notes by action id, which outlive a look at another request. */
  drafts: Map<string, string>;
  onAnswered: (receipt: Receipt) => void;
}

/** Give it the action's id as its `key`, so that neither the focus nor an error passes to the next request. */
export function DecisionBar({ projectId, receipt, opened, drafts, onAnswered }: DecisionBarProps): ReactNode {
  const { action_id, revision, version, status } = receipt;
  const note = useRef<HTMLTextAreaElement>(null);
  const [sent, setSent] = useState<Verdict>();
  const { run, busy, error } = useTask();
  const { seen, hurried } = useSeen(`${version} ${opened}`);
  const waits = status === "pending";
  const [everWaited, setEverWaited] = useState(waits);
  if (waits && !everWaited) setEverWaited(true);

  const decide = (decision: Verdict): void => {
    // On a narrow screen, the list may be showing in the request's place.
    if (!waits || busy || !note.current?.offsetParent) return;
    if (!seen) return hurried();
    const input = { decision, note: note.current.value, revision, version };
    setSent(decision);
    run(async () => {
      const answered = await send<Receipt>(
        "POST",
        projectApi(projectId, "reviews", action_id, "decision"),
        input,
      );
      drafts.delete(action_id);
      onAnswered(answered);
    });
  };
  useShortcuts({
    a: ({ repeat }) => repeat || decide("approve"),
    r: ({ repeat }) => repeat || decide("reject"),
    n: () => note.current?.focus(),
  });

  if (!everWaited) return null;
  const stateOf = (verdict: Verdict): ButtonProps => ({
    busy: busy && sent === verdict,
    disabled: !waits || busy,
    "aria-disabled": !seen,
    className: "max-sm:flex-1",
  });
  return (
    <div className="shrink-0 border-t">
      <div className="mx-auto max-w-3xl space-y-2 px-4 py-3 md:px-8">
        <ErrorNotice message={error} />
        <div className="flex flex-wrap items-end gap-2">
          {/* It stays when the request is decided elsewhere: what is being typed must not turn into shortcuts. */}
          <div className="group relative flex flex-1 basis-full sm:basis-0">
            <textarea
              ref={note}
              aria-label="Note"
              aria-keyshortcuts="N"
              placeholder="Add a note for the agent"
              rows={1}
              maxLength={MAX_NOTE_LENGTH}
              defaultValue={drafts.get(action_id)}
              onChange={({ target }) => drafts.set(action_id, target.value)}
              onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
              className={`${INPUT} field-sizing-content max-h-32 resize-none wrap-anywhere md:pr-11`}
            />
            <span className="pointer-events-none absolute top-1.75 right-2 flex text-muted">
              <span className="flex group-focus-within:hidden">
                <Kbd>N</Kbd>
              </span>
              <span className="hidden group-focus-within:flex">
                <Kbd>Esc</Kbd>
              </span>
            </span>
          </div>
          <Button icon={<X />} aria-keyshortcuts="R" onClick={() => decide("reject")} {...stateOf("reject")}>
            Reject <Kbd>R</Kbd>
          </Button>
          <Button
            look="primary"
            icon={<Check />}
            aria-keyshortcuts="A"
            onClick={() => decide("approve")}
            {...stateOf("approve")}
          >
            Approve <Kbd>A</Kbd>
          </Button>
        </div>
      </div>
    </div>
  );
}

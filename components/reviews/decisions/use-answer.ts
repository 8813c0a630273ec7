import { useRef, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import type { GrantInput } from "@/lib/grants/make-grant.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";

export type Verdict = "approve" | "reject";

/** Throws, in words to be shown, if nothing was decided. */
type Answer = (input: { decision: Verdict; args?: JsonObject; grant?: GrantInput }) => Promise<void>;

export interface AnswerDialogProps {
  review: ReviewDetail;
  answer: Answer;
  trigger: ReactNode;
  open: boolean;
  onOpenChange: (open: boolean) => void;
}

export interface AnswerHandlers {
  onAnswered: (receipt: Receipt) => void;
  /** The request may have changed without the page hearing of it. */
  onRefused: () => void;
}

export function useAnswer(
  review: ReviewDetail,
  note: string,
  { onAnswered, onRefused }: AnswerHandlers,
): Answer {
  const { project } = useWorkspace();
  const { action_id, revision, version } = review;
  const knownRevision = useRef(revision);
  return async (input) => {
    // An edit can land in the instant before a key goes down, and the console would take it as seen.
    if (input.decision === "approve" && review.status === "pending" && knownRevision.current !== revision) {
      knownRevision.current = revision;
      throw new Error(
        "Not approved yet: the arguments changed while you had this open. Check them, then approve again.",
      );
    }
    const path = projectApi(project.id, "reviews", action_id, "decision");
    try {
      const answered = await send<Receipt>("POST", path, { ...input, note, revision, version });
      knownRevision.current = answered.revision;
      onAnswered(answered);
    } catch (thrown) {
      onRefused();
      throw thrown;
    }
  };
}

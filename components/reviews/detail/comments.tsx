"use client";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useDraft } from "@/components/reviews/drafts.ts";
import { RemarkBox } from "@/components/reviews/remark-box.tsx";
import { Button } from "@/components/ui/button.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import { useEver } from "@/components/ui/use-ever.ts";
import { useTask } from "@/components/ui/use-task.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";

interface CommentsProps {
  projectId: string;
  review: ReviewDetail;
  canDecide: boolean;
}

export function Comments({
  projectId,
  review: { action_id, comments, status, erased },
  canDecide,
}: CommentsProps): ReactNode {
  const [text, setText] = useDraft(action_id, "comment", "");
  const { run, busy, error } = useTask();
  // The box stays if the request is decided meanwhile, so that typing doesn't turn into shortcuts.
  const canWrite = useEver(canDecide && !erased && (status === "pending" || status === "in_doubt"));
  if (!canWrite && comments.length === 0) return null;
  const post = async (): Promise<void> => {
    await send("POST", projectApi(projectId, "reviews", action_id, "comments"), { text });
    setText("");
  };
  return (
    <Section title="Comments">
      {comments.length > 0 && (
        <ul className="card divide-y wrap-anywhere *:px-3 *:py-2">
          {comments.map(({ by, text, at }, place) => (
            <li key={place}>
              <p className="text-xs leading-5 text-muted">
                <VisibleText text={by.name} /> · <Time at={at} />
              </p>
              <p className="whitespace-pre-wrap">
                <VisibleText text={text} />
              </p>
            </li>
          ))}
        </ul>
      )}
      {canWrite && (
        <form
          className="flex items-end gap-2"
          onSubmit={(event) => {
            event.preventDefault();
            if (text.trim()) run(post);
          }}
        >
          <RemarkBox
            label="Comment"
            shortcut="C"
            placeholder="Comment for other reviewers"
            value={text}
            onChange={setText}
          />
          {text && (
            <Button type="submit" busy={busy}>
              Send
            </Button>
          )}
        </form>
      )}
      <ErrorNotice message={error} />
    </Section>
  );
}

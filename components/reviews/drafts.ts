import { useState } from "react";

const drafts = new Map<string, unknown>();

/** State that outlives its component, so that a look at another request or filter loses nothing typed. */
export function useDraft<Draft>(
  actionId: string,
  name: string,
  empty: Draft,
): [Draft, (draft: Draft) => void] {
  const key = `${actionId} ${name}`;
  const [draft, setDraft] = useState((drafts.get(key) as Draft | undefined) ?? empty);
  return [
    draft,
    (next) => {
      drafts.set(key, next);
      setDraft(next);
    },
  ];
}

import { useEffect, useState, type ReactNode } from "react";
import { STATUSES } from "@/components/actions/status.tsx";
import { get } from "@/components/data/api.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Field, SelectField } from "@/components/ui/field.tsx";
import type { Page } from "@/lib/platform/fields.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { writeFilter } from "@/lib/search/language/syntax.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { visible } from "@/sdk/src/core/text/visible.ts";

const PAUSE_MS = 250;
const LONGEST_LABEL = 90;

interface PastCallsProps {
  agent: string;
  picked: Receipt | undefined;
  onPick: (receipt: Receipt | undefined) => void;
}

/** The agent's latest receipts, or those that a search finds. */
export function PastCalls({ agent, picked, onPick }: PastCallsProps): ReactNode {
  const { project } = useWorkspace();
  const [words, setWords] = useState("");
  const [{ items, problem }, setFound] = useState<{ items?: Receipt[]; problem?: string }>({});
  useEffect(() => {
    const controller = new AbortController();
    const q = `${writeFilter("agent", agent)} ${words}`;
    const search = (): Promise<unknown> =>
      get<Page<Receipt>>(
        withQuery(projectApi(project.id, "receipts"), { q, limit: "30" }),
        controller.signal,
      ).then(
        setFound,
        (error: unknown) => controller.signal.aborted || setFound({ items: [], problem: messageOf(error) }),
      );
    const timer = setTimeout(search, words ? PAUSE_MS : 0);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [project.id, agent, words]);

  const isListed = !picked || items?.some(({ action_id }) => action_id === picked.action_id);
  const receipts = [...(isListed ? [] : [picked]), ...(items ?? [])];
  return (
    <div className="grid grid-cols-1 items-start gap-4 border-b pb-4 sm:grid-cols-2">
      <SelectField
        label="Start from a receipt"
        value={picked?.action_id ?? ""}
        onChange={({ target }) => onPick(receipts.find(({ action_id }) => action_id === target.value))}
      >
        <option value="">{items ? (items.length > 0 ? "None" : "No receipts found") : "Loading…"}</option>
        {receipts.map((receipt) => (
          <option key={receipt.action_id} value={receipt.action_id}>
            {labelOf(receipt)}
          </option>
        ))}
      </SelectField>
      <Field
        label="Search the receipts"
        type="search"
        hint={problem}
        value={words}
        onChange={({ target }) => setWords(target.value)}
      />
    </div>
  );
}

function labelOf({ status, title, objective, capability, args }: Receipt): string {
  const what = title ?? objective ?? `${capability} ${JSON.stringify(args)}`;
  return `${STATUSES[status].label}: ${visible(what.slice(0, LONGEST_LABEL))}`;
}

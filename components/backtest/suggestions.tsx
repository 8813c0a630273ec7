import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { ItemList } from "@/components/ui/item-list.tsx";
import { Section } from "@/components/ui/page.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { ENOUGH } from "@/lib/suggestions/enough.ts";
import type { Suggestion, SuggestionList } from "@/lib/suggestions/suggest.ts";
import { TrialStatus } from "./trial-status.tsx";
import { useTrial, type DraftProps } from "./use-trial.ts";

interface SuggestionsProps extends DraftProps {
  /** Left out for someone who can't edit. */
  onApply?: (source: string) => void;
}

/** Changes to the draft that would spare reviews which people have always approved. */
export function Suggestions({ onApply, ...draft }: SuggestionsProps): ReactNode {
  const trial = useTrial<SuggestionList>("suggestions", draft);
  if (!trial.result) return <TrialStatus trial={trial} doing="Reading the review history" />;
  const { items, held_by_file, passed_over } = trial.result;
  if (items.length + held_by_file.length + passed_over.length === 0) {
    return (
      <EmptyState icon={Lightbulb} title="Nothing to suggest">
        Come back after more reviews. A rule takes {ENOUGH}, and none rejected or edited.
      </EmptyState>
    );
  }
  return (
    <div className="space-y-5">
      {items.length > 0 && <List suggestions={items} onApply={onApply} />}
      {held_by_file.length > 0 && (
        <Section
          title="Only if the agent's file changes too"
          hint="Its own file asks about these, and publishing can't loosen it. Put the same change into that file."
        >
          <List suggestions={held_by_file} onApply={onApply} />
        </Section>
      )}
      {passed_over.length > 0 && (
        <Section title="Nothing to suggest for these">
          <ItemList>
            {passed_over.map(({ capability, message }) => (
              <li key={capability} className="p-3 wrap-anywhere">
                <code className="font-medium">
                  <VisibleText text={capability} />
                </code>
                <p className="text-muted">
                  <VisibleText text={message} />
                </p>
              </li>
            ))}
          </ItemList>
        </Section>
      )}
    </div>
  );
}

function List({
  suggestions,
  onApply,
}: { suggestions: Suggestion[] } & Pick<SuggestionsProps, "onApply">): ReactNode {
  return (
    <ItemList>
      {suggestions.map(({ message, condition, source }, place) => (
        <li key={place} className="space-y-2 p-3 wrap-anywhere">
          <p>
            <VisibleText text={message} />
          </p>
          <code className="block rounded bg-canvas px-2 py-1 text-xs leading-5">
            <VisibleText text={condition} />
          </code>
          {onApply && <Button onClick={() => onApply(source)}>Add to the draft and backtest</Button>}
        </li>
      ))}
    </ItemList>
  );
}

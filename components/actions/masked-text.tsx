import { Lock, ShieldAlert, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { ANY_PLACEHOLDER } from "@/sdk/src/core/shield/placeholders.ts";
import { placeholder } from "@/sdk/src/core/shield/spans.ts";
import type { Mark } from "./secrets.ts";

const AROUND_PLACEHOLDERS = new RegExp(`(${ANY_PLACEHOLDER.source})`);

/** A placeholder is drawn as a secret only where one was masked. One that the agent sent stays text, and says so. */
export function MaskedText({ text, secrets }: { text: string; secrets: readonly Mark[] }): ReactNode {
  const here = secrets.filter(({ path }) => path.length === 0);
  if (here.length === 0) return <VisibleText text={text} />;
  return text.split(AROUND_PLACEHOLDERS).map((piece, place) => {
    const mark = here.find(
      (each) => piece === ("text" in each ? each.text : placeholder("secret", each.kind)),
    );
    if (!mark) return <VisibleText key={place} text={piece} />;
    if ("text" in mark) {
      return (
        <Fragment key={place}>
          <span className="rounded bg-warn-soft text-warn">{piece}</span>
          <span className="ml-0.5 select-none">
            <Badge tone="warn" icon={TriangleAlert}>
              Literal text
            </Badge>
          </span>
        </Fragment>
      );
    }
    return (
      <Badge key={place} tone={mark.expected ? "neutral" : "bad"} icon={mark.expected ? Lock : ShieldAlert}>
        {mark.expected ? "Masked" : "Unexpected"} {mark.kind.replace(/_\d+$/, "").replaceAll("_", " ")}
      </Badge>
    );
  });
}

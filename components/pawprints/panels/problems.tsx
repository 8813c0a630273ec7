import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Mark } from "@/components/pawprints/code/text-editor.ts";
import { counted } from "@/components/ui/counted.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ShowLine } from "./line-button.tsx";

const MOST_LISTED = 50;

/** Under the text, since a phone can't hover over an underline. `marks` is undefined until the first check. */
export function Problems({ marks, onShow }: { marks: Mark[] | undefined; onShow: ShowLine }): ReactNode {
  const problems = marks?.filter(({ severity }) => severity !== "info") ?? [];
  const noun = problems[0]?.severity ?? "";
  return (
    <section
      aria-label="Problems"
      className="max-h-36 shrink-0 overflow-y-auto border-t py-1 text-xs leading-5"
    >
      <p role="status" className="flex items-center gap-2 px-3 py-0.5 text-muted">
        {marks && !noun && <CircleCheck className="text-good" />}
        {marks ? (noun ? counted(problems.length, noun) : "No problems") : "Checking…"}
      </p>
      {problems.slice(0, MOST_LISTED).map(({ severity, line, column, message }, place) => (
        <button
          key={place}
          type="button"
          onClick={() => onShow(line, column)}
          className="flex w-full gap-2 px-3 py-0.5 text-left wrap-anywhere -outline-offset-2 hover:bg-hover"
        >
          {severity === "error" ? (
            <CircleAlert className="mt-0.5 text-bad" />
          ) : (
            <TriangleAlert className="mt-0.5 text-warn" />
          )}
          <span className="whitespace-nowrap text-muted">Line {line}</span>
          <VisibleText text={message} />
        </button>
      ))}
    </section>
  );
}

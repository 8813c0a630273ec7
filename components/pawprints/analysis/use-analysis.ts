import { startTransition, useEffect, useState } from "react";
import type { Mark } from "@/components/pawprints/code/text-editor.ts";
import type { Draft } from "@/components/pawprints/draft/draft.ts";
import type { Problem } from "@/sdk/src/core/pawprint/errors.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { ask } from "./analyst.ts";
import type { Analysis } from "./analyst.worker.ts";

const PAUSE_MS = 200;

export interface Analysed extends Analysis {
  /** The text that it is about, which trails the typing by a moment. */
  source: string;
}

/** Examines the draft at each pause in the typing. While it has errors, the outline is that of its last valid text. */
export function useAnalysis(draft: Draft, agent: string, file: string | undefined): Analysed | undefined {
  const [analysed, setAnalysed] = useState<Analysed>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let [isBusy, isEnded] = [false, false];
    const analyse = async (): Promise<void> => {
      if (isBusy) return;
      isBusy = true;
      const source = draft.text;
      const found = await ask("analyse", source, agent, file).catch((error: unknown): Analysis => ({
        errors: [{ line: 1, column: 1, message: messageOf(error) }],
        warnings: [],
        overruled: [],
      }));
      isBusy = false;
      if (isEnded) return;
      if (source !== draft.text) return later();
      startTransition(() =>
        setAnalysed((last) => ({ ...found, source, outline: found.outline ?? last?.outline })),
      );
    };
    const later = (): void => {
      clearTimeout(timer);
      timer = setTimeout(analyse, PAUSE_MS);
    };
    const stop = draft.onText(later);
    void analyse();
    return () => {
      isEnded = true;
      clearTimeout(timer);
      stop();
    };
  }, [draft, agent, file]);
  return analysed;
}

export function marksOf({ errors, warnings, overruled }: Analysis): Mark[] {
  const marks = (severity: Mark["severity"], problems: Problem[]): Mark[] =>
    problems.map(({ line, column, message, suggestion }) => ({
      severity,
      line,
      column,
      message: suggestion ? `${message} ${suggestion}` : message,
    }));
  const notes = overruled.flatMap(({ line, message }): Mark[] =>
    line ? [{ severity: "info", line, message }] : [],
  );
  return [...marks("error", errors), ...marks("warning", warnings), ...notes];
}

import { useCallback, useEffect, useMemo, useRef, type RefObject } from "react";
import { marksOf, type Analysed } from "@/components/pawprints/analysis/use-analysis.ts";
import type { Draft } from "@/components/pawprints/draft/draft.ts";
import type { ShowLine } from "@/components/pawprints/panels/line-button.tsx";
import { TextEditor, type Mark } from "./text-editor.ts";

/** Keeps CodeMirror, the draft and the latest findings in step, without a render for each key. */
export function useTextEditor(
  draft: Draft,
  analysed: Analysed | undefined,
  readOnly: boolean,
): { parent: RefObject<HTMLDivElement | null>; marks: Mark[] | undefined; showLine: ShowLine } {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<TextEditor>(undefined);
  useEffect(() => {
    if (!parent.current) return;
    let typed = draft.text;
    const onType = (text: string): void => draft.change((typed = text));
    const made = (editor.current = new TextEditor({
      parent: parent.current,
      source: typed,
      readOnly,
      onType,
    }));
    const stop = draft.onText(() => draft.text !== typed && made.replace((typed = draft.text)));
    return () => {
      stop();
      made.destroy();
    };
  }, [draft, readOnly]);

  const marks = useMemo(() => analysed && marksOf(analysed), [analysed]);
  useEffect(() => {
    if (marks && analysed?.source === draft.text)
      editor.current?.annotate(marks, analysed.outline?.vocabulary ?? []);
  }, [draft, analysed, marks]);

  const showLine = useCallback<ShowLine>((line, column) => editor.current?.show(line, column), []);
  return { parent, marks, showLine };
}

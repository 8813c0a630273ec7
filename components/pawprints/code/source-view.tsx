"use client";
import { unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine } from "@codemirror/view";
import { useEffect, useRef, type ReactNode } from "react";
import { goTo, look } from "./look.ts";

interface SourceViewProps {
  label: string;
  source: string;
  /** Shows what changed since this text. */
  before?: string;
  /** A line to mark and scroll to. */
  line?: number;
  className?: string;
}

/** By default, changes far apart in a long text would be shown as one. */
const DIFF = { scanLimit: 20_000, timeout: 1_000 };

export function SourceView({ label, source, before, line, className }: SourceViewProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const options = { mergeControls: false, collapseUnchanged: { margin: 3 }, diffConfig: DIFF };
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: source,
      extensions: [
        look(label),
        EditorState.readOnly.of(true),
        EditorView.editable.of(false),
        before === undefined
          ? []
          : unifiedMergeView({ original: before.replace(/\r\n?/g, "\n"), ...options }),
        line ? highlightActiveLine() : [],
      ],
    });
    if (line) goTo(view, line);
    return () => view.destroy();
  }, [label, source, before, line]);
  return <div ref={parent} className={className} />;
}

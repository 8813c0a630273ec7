import type { ReactNode } from "react";

/** Puts the editor's cursor there. */
export type ShowLine = (line: number, column?: number) => void;

export function LineButton({ line, onShow }: { line: number | undefined; onShow: ShowLine }): ReactNode {
  return (
    line !== undefined && (
      <button type="button" className="link min-h-6 whitespace-nowrap" onClick={() => onShow(line)}>
        line {line}
      </button>
    )
  );
}

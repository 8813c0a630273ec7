"use client";
import { useRef, type ReactNode } from "react";
import { INPUT } from "@/components/ui/field.tsx";
import { Kbd } from "@/components/ui/kbd.tsx";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";
import { MAX_NOTE_LENGTH } from "@/sdk/src/core/protocol/limits.ts";

interface RemarkBoxProps {
  label: string;
  shortcut: string;
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
}

/** One key leads into it and Escape leads out. Inside a form, Enter sends it. */
export function RemarkBox({ label, shortcut, onChange, ...rest }: RemarkBoxProps): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  useShortcuts({ [shortcut.toLowerCase()]: () => box.current?.focus() });
  return (
    <div className="group relative flex min-w-0 flex-1">
      <textarea
        {...rest}
        ref={box}
        aria-label={label}
        aria-keyshortcuts={shortcut}
        rows={1}
        maxLength={MAX_NOTE_LENGTH}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={(event) => {
          const { key, shiftKey, currentTarget, nativeEvent } = event;
          if (key === "Escape") currentTarget.blur();
          if (key !== "Enter" || shiftKey || nativeEvent.isComposing || !currentTarget.form) return;
          event.preventDefault();
          currentTarget.form.requestSubmit();
        }}
        className={`${INPUT} field-sizing-content max-h-32 resize-none wrap-anywhere md:pr-11`}
      />
      <span className="pointer-events-none absolute top-1.75 right-2 flex text-muted">
        <span className="flex group-focus-within:hidden">
          <Kbd>{shortcut}</Kbd>
        </span>
        <span className="hidden group-focus-within:flex">
          <Kbd>Esc</Kbd>
        </span>
      </span>
    </div>
  );
}

"use client";
import clsx from "clsx";
import { Check, Copy } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { Button } from "./button.tsx";

const CONFIRMATION_MS = 2_000;

async function copyContents(element: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return true;
  } catch {
    // A page on plain http has no clipboard API.
    getSelection()?.selectAllChildren(element);
    return document.execCommand("copy");
  }
}

/** `label` names the text for a screen reader: "Copy the key". */
export function CopyBlock({ label, text }: { label: string; text: string }): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    setCopied(block.current !== null && (await copyContents(block.current)));
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  };
  const isLong = text.includes("\n");
  return (
    <div role="group" aria-label={label} className="relative rounded-lg border bg-canvas">
      {isLong && <p className="border-b px-3 py-3 text-muted first-letter:uppercase md:py-2.5">{label}</p>}
      <pre
        ref={block}
        tabIndex={isLong ? 0 : undefined}
        className={clsx(
          "rounded-lg px-3 py-3 text-xs leading-5 md:py-2.5",
          isLong ? "max-h-64 overflow-auto" : "pr-14 break-all whitespace-pre-wrap",
        )}
      >
        {text}
      </pre>
      <Button
        aria-label={copied ? "Copied" : `Copy the ${label}`}
        icon={copied ? <Check className="text-good" /> : <Copy />}
        onClick={() => void copy()}
        className="absolute top-1 right-1 px-2!"
      />
    </div>
  );
}

export function ShownOnce({ label, secret }: { label: string; secret: string }): ReactNode {
  return (
    <div className="space-y-2">
      <CopyBlock label={label} text={secret} />
      <p className="text-warn">Copy the {label} now. It is shown only this once.</p>
    </div>
  );
}

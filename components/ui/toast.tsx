"use client";
import { useEffect, useState, type ReactNode } from "react";
import { Notice } from "./notice.tsx";

interface ToastProps {
  tone: "good" | "warn" | "bad";
  shownMs?: number;
  children: ReactNode;
}

/** A passing message that moves nothing on the page. A new `key` shows it again. */
export function Toast({ tone, shownMs = 6_000, children }: ToastProps): ReactNode {
  const [shown, setShown] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setShown(false), shownMs);
    return () => clearTimeout(timer);
  }, [shownMs]);
  return (
    shown && (
      <div className="fixed inset-x-2 top-1 z-30 mx-auto w-fit max-w-[min(32rem,100vw-1rem)] rounded-lg border shadow-lg">
        <Notice tone={tone} role={tone === "good" ? "status" : "alert"}>
          {children}
        </Notice>
      </div>
    )
  );
}

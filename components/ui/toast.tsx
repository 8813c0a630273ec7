"use client";
import { useEffect, useState, type ReactNode } from "react";
import { Notice } from "./notice.tsx";

const SHOWN_MS = 6_000;

/** A passing message that moves nothing on the page. A new `key` shows it again. */
export function Toast({ tone, children }: { tone: "good" | "warn" | "bad"; children: ReactNode }): ReactNode {
  const [shown, setShown] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setShown(false), SHOWN_MS);
    return () => clearTimeout(timer);
  }, []);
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

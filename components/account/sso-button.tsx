"use client";
import { LogIn } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { useHydrated } from "@/components/ui/use-hydrated.ts";
import { useTask } from "@/components/ui/use-task.ts";
import { startSso } from "./session.ts";

/** Stands above a password form. Without a label, single sign-on is not set up. */
export function SsoButton({ label, next }: { label: string | undefined; next: string }): ReactNode {
  const { run, busy, error } = useTask();
  const hydrated = useHydrated();
  if (!label) return null;
  return (
    <div className="mb-4 grid gap-4">
      <ErrorNotice message={error} />
      <Button
        icon={<LogIn />}
        busy={busy}
        disabled={!hydrated}
        onClick={() => run(() => startSso(next))}
        className="min-w-0"
      >
        <span className="truncate">{label}</span>
      </Button>
      <p className="flex items-center gap-3 text-xs text-muted before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
        or
      </p>
    </div>
  );
}

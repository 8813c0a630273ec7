"use client";
import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { usePauseSwitch } from "./use-pause-switch.ts";

export function PauseBanner(): ReactNode {
  const { pauses } = useWorkspace().summary;
  const switchPause = usePauseSwitch();
  return (
    <div role="status" className="max-h-[30dvh] shrink-0 overflow-y-auto">
      {pauses.map(({ agent, by, at }) => (
        <div
          key={agent ?? ""}
          className="flex items-center gap-2.5 border-b border-white/25 bg-alarm px-4 py-2 text-white md:px-5"
        >
          <CirclePause />
          <p className="min-w-0 flex-1 wrap-anywhere">
            <strong className="font-semibold">
              {agent === null ? "This project" : <VisibleText text={agent} />} is paused.
            </strong>{" "}
            None of its actions can start.{" "}
            <span className="max-sm:hidden">
              Paused by <VisibleText text={by} /> <Time at={at} />.
            </span>
          </p>
          {switchPause && (
            <FormDialog
              trigger={<Button className="text-ink focus-visible:outline-white">Resume</Button>}
              title={agent === null ? "Resume this project?" : "Resume this agent?"}
              description="Its actions can start again, including those that were approved during the pause."
              submit="Resume"
              onSubmit={() => switchPause(agent, false)}
            />
          )}
        </div>
      ))}
    </div>
  );
}

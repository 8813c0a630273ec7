"use client";
import { Bell, BellRing } from "lucide-react";
import { useReducer, type ReactNode } from "react";
import { setNotices, wantsNotices } from "@/components/frame/arrival-notices.ts";
import { Button } from "@/components/ui/button.tsx";
import { useHydrated } from "@/components/ui/use-hydrated.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";

export function NoticesButton({ onRefused }: { onRefused: (why: string) => void }): ReactNode {
  const hydrated = useHydrated();
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const isOn = hydrated && wantsNotices();
  return (
    <Button
      look="quiet"
      aria-label="Browser notifications"
      title={isOn ? "Browser notifications are on" : "Notify me in this browser"}
      aria-pressed={isOn}
      icon={isOn ? <BellRing className="text-accent" /> : <Bell />}
      onClick={() => void setNotices(!isOn).then(redraw, (thrown: unknown) => onRefused(messageOf(thrown)))}
    />
  );
}

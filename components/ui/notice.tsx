import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { VisibleText } from "./visible-text.tsx";
import { TONES, type Tone } from "./tone.ts";

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  role?: "alert" | "status";
  children: ReactNode;
}

export function Notice({
  tone = "neutral",
  icon: Icon = ICONS[tone],
  role,
  children,
}: NoticeProps): ReactNode {
  return (
    <div role={role} className={clsx("flex gap-2 rounded-lg px-3 py-2.5 text-left", TONES[tone])}>
      <Icon className="mt-0.5" />
      <div className="min-w-0 flex-1 wrap-anywhere text-ink">{children}</div>
    </div>
  );
}

export function ErrorNotice({ message }: { message: string | undefined }): ReactNode {
  return (
    message && (
      <Notice tone="bad" role="alert">
        <VisibleText text={message} />
      </Notice>
    )
  );
}

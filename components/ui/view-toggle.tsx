import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface ViewToggleProps {
  icon: LucideIcon;
  label: string;
  isOn: boolean;
  onChange(isOn: boolean): void;
}

/** Shows the same thing another way. */
export function ViewToggle({ icon: Icon, label, isOn, onChange }: ViewToggleProps): ReactNode {
  return (
    <button
      type="button"
      aria-pressed={isOn}
      onClick={() => onChange(!isOn)}
      className="-my-0.5 ml-auto flex h-6 shrink-0 items-center gap-1 rounded px-1.5 text-xs text-muted hover:bg-hover aria-pressed:bg-accent-soft aria-pressed:text-accent"
    >
      <Icon className="size-3" />
      {label}
    </button>
  );
}

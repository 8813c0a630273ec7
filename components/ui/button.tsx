import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const LOOKS = {
  primary: "border-transparent bg-solid text-white shadow-xs hover:brightness-110",
  plain: "border-edge bg-surface shadow-xs hover:bg-hover",
  quiet: "border-transparent text-muted hover:bg-hover hover:text-ink",
  danger: "border-bad/40 bg-bad-soft text-bad hover:border-bad",
};
export type ButtonLook = keyof typeof LOOKS;

export function buttonClass(look: ButtonLook = "plain"): string {
  return clsx(
    "inline-flex h-9 shrink-0 items-center justify-center gap-1.5 rounded-md border px-3 font-medium",
    "whitespace-nowrap motion-safe:transition-opacity disabled:opacity-60 aria-disabled:opacity-60 md:h-8",
    LOOKS[look],
  );
}

export interface ButtonProps extends ComponentProps<"button"> {
  look?: ButtonLook;
  icon?: ReactNode;
  busy?: boolean;
}

export function Button({ look, icon, busy, disabled, className, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(buttonClass(look), className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : icon}
      {children}
    </button>
  );
}

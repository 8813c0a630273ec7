import clsx from "clsx";

/** A filter that is on or off. */
export function chipClass(isOn: boolean): string {
  return clsx(
    "flex h-8 max-w-56 items-center gap-1.5 rounded-md border px-2 text-xs font-medium md:h-7",
    isOn ? "border-accent/30 bg-accent-soft text-accent" : "text-muted hover:bg-hover hover:text-ink",
  );
}

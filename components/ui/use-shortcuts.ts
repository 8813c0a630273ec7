import { useEffect, useEffectEvent } from "react";

const TAKES_KEYS =
  "input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=menu]";

/** Single keys, by their lower-case name, or as `shift+a`. They rest while a field, a dialog or a menu has the focus. */
export function useShortcuts(shortcuts: Record<string, (event: KeyboardEvent) => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!(event.target instanceof Element) || event.target.closest(TAKES_KEYS)) return;
    const key = event.key.toLowerCase();
    const shortcut = shortcuts[event.shiftKey && /^[a-z]$/.test(key) ? `shift+${key}` : key];
    if (!shortcut) return;
    event.preventDefault();
    shortcut(event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

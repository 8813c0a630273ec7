import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from "react";

/** Enough for the server's first answer to fill a tall screen. */
const FIRST_ROWS = 16;

interface Elements {
  scroller: RefObject<HTMLElement | null>;
  /** As tall as all of its rows, which are of one height. */
  list: RefObject<HTMLElement | null>;
}

/**
 * Which rows are in view. When rows come or go, it scrolls so that the selected one stays where it is on the
 * screen, or else the first in view. When the selection moves, it follows.
 */
export function useWindow(
  { scroller, list }: Elements,
  ids: string[],
  selectedId: string | undefined,
): { first: number; last: number } {
  const [span, setSpan] = useState({ first: 0, last: FIRST_ROWS });
  const shown = useRef({ ids, top: 0, selectedId: undefined as string | undefined });
  const rowHeight = (): number => (list.current?.getBoundingClientRect().height ?? 0) / ids.length;

  const measure = useEffectEvent(() => {
    const height = rowHeight();
    // On a narrow screen, the list may be hidden.
    if (!scroller.current || !height) return;
    const { scrollTop, clientHeight } = scroller.current;
    shown.current.top = scrollTop;
    const [first, last] = [
      Math.floor(scrollTop / height),
      Math.floor((scrollTop + clientHeight - 1) / height),
    ];
    setSpan((now) => (now.first === first && now.last === last ? now : { first, last }));
  });

  const keepPlace = useEffectEvent(() => {
    const [element, height, before] = [scroller.current, rowHeight(), shown.current];
    shown.current = { ...before, ids, selectedId };
    if (!element || !height) return;
    const inView = before.ids.slice(span.first, span.last + 1);
    const anchor = [...inView.filter((id) => id === selectedId), ...inView].find((id) => ids.includes(id));
    const shift = anchor ? ids.indexOf(anchor) - before.ids.indexOf(anchor) : 0;
    if (shift !== 0) scroller.current?.scrollTo({ top: before.top + shift * height });
    const place = selectedId && selectedId !== before.selectedId ? ids.indexOf(selectedId) : -1;
    if (place >= 0) {
      const lowest = (place + 1) * height - element.clientHeight;
      element.scrollTo({ top: Math.min(place * height, Math.max(element.scrollTop, lowest)) });
    }
    measure();
  });
  useLayoutEffect(() => keepPlace(), [ids, selectedId]);

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const listener = (): void => measure();
    const observer = new ResizeObserver(listener);
    observer.observe(element);
    element.addEventListener("scroll", listener, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", listener);
    };
  }, [scroller]);
  return span;
}

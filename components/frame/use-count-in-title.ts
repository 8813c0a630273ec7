import { useEffect } from "react";

const COUNT = /^\([\d,]+\) /;

export function useCountInTitle(count: number): void {
  useEffect(() => {
    const show = (shown: number): void => {
      const title = (shown > 0 ? `(${shown.toLocaleString("en")}) ` : "") + document.title.replace(COUNT, "");
      if (document.title && document.title !== title) document.title = title;
    };
    // Next writes the title anew with each navigation.
    const observer = new MutationObserver(() => show(count));
    observer.observe(document.head, { subtree: true, childList: true, characterData: true });
    show(count);
    return () => {
      observer.disconnect();
      show(0);
    };
  }, [count]);
}

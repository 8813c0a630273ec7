import { useState } from "react";

/** Whether the condition has held at any time in the component's life. */
export function useEver(holds: boolean): boolean {
  const [held, setHeld] = useState(holds);
  if (holds && !held) setHeld(true);
  return held || holds;
}

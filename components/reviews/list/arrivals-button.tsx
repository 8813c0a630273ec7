import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import type { Queue } from "@/components/reviews/use-queue.ts";
import { Button } from "@/components/ui/button.tsx";
import { counted } from "@/components/ui/counted.ts";

/** Leads to requests that have landed out of view. `top` is the place of the first row in view. */
export function ArrivalsButton({ queue, top }: { queue: Queue; top: number }): ReactNode {
  const { arrivals, isNewestFirst, rows } = queue;
  const count = arrivals.ids.length + arrivals.unloaded;
  if (count === 0) return null;
  const target = arrivals.ids.at(isNewestFirst ? 0 : -1);
  const isAbove = target ? rows.findIndex(({ action_id }) => action_id === target) < top : isNewestFirst;
  return (
    <Button
      look="primary"
      icon={isAbove ? <ArrowUp /> : <ArrowDown />}
      className={clsx("absolute self-center rounded-full! shadow-lg!", isAbove ? "top-3" : "bottom-3")}
      onClick={() => (target ? queue.open(target) : queue.showNewest())}
    >
      {counted(count, "new request")}
    </Button>
  );
}

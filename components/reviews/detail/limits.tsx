import clsx from "clsx";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/page.tsx";
import { figure, lengthOf } from "@/components/ui/quantities.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";
import { addDecimal } from "@/sdk/src/core/policy/decimal.ts";

export function Limits({ limits }: Pick<ReviewDetail, "limits">): ReactNode {
  if (limits.length === 0) return null;
  return (
    <Section title="Limits">
      <ul className="card divide-y">
        {limits.map(({ label, max, used, amount, window_ms }, place) => {
          const left = addDecimal(max, -addDecimal(used, amount));
          const share = (part: number): string =>
            `${(100 * part) / Math.max(max, used + amount, Number.MIN_VALUE)}%`;
          return (
            <li key={place} className="space-y-1 px-3 py-2 wrap-anywhere">
              <p className="flex flex-wrap justify-between gap-x-3">
                <VisibleText text={label.charAt(0).toUpperCase() + label.slice(1)} />
                <span className={clsx("font-medium", left < 0 && "text-bad")}>
                  {figure(Math.abs(left))} {left < 0 ? "over" : "left"} after this
                </span>
              </p>
              <div className="flex h-1.5 overflow-clip rounded-full bg-hover">
                <span className="bg-muted" style={{ width: share(used) }} />
                <span className={left < 0 ? "bg-bad" : "bg-solid"} style={{ width: share(amount) }} />
              </div>
              <p className="text-xs leading-5 text-muted">
                {figure(used)} of {figure(max)} used{window_ms !== undefined && ` in ${lengthOf(window_ms)}`}.
                This adds {figure(amount)}.
              </p>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

"use client";
import clsx from "clsx";
import { ArrowDownUp, ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { chipClass } from "@/components/ui/chip.ts";
import { Menu, MenuCheck } from "@/components/ui/menu.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can } from "@/lib/access/permissions.ts";
import { RISK_CHOICES, type QueueView } from "./queue-view.ts";

function Chip({ on, className, ...button }: ComponentProps<"button"> & { on: boolean }): ReactNode {
  return <button type="button" className={clsx(chipClass(on), className)} {...button} />;
}

function Count({ of }: { of: number | undefined }): ReactNode {
  return of !== undefined && <span className="font-normal tabular-nums">{of.toLocaleString("en")}</span>;
}

export function FilterBar({
  view,
  onChange,
}: {
  view: QueueView;
  onChange: (view: QueueView) => void;
}): ReactNode {
  const { summary, role } = useWorkspace();
  const toggle = (name: keyof QueueView, value: string): void =>
    onChange({ ...view, [name]: view[name] === value ? undefined : value });

  const switchFor = (label: string, name: keyof QueueView, value: string, count: number): ReactNode => (
    <Chip on={view[name] === value} aria-pressed={view[name] === value} onClick={() => toggle(name, value)}>
      {label} <Count of={count} />
    </Chip>
  );
  const menuFor = (
    label: string,
    name: keyof QueueView,
    choices: { name: string; count?: number }[],
  ): ReactNode => {
    const chosen = view[name];
    return (
      <Menu
        trigger={
          <Chip on={Boolean(chosen)}>
            <span className="truncate">
              {label}
              {chosen && <VisibleText text={`: ${chosen}`} />}
            </span>
            <ChevronDown className="size-3" />
          </Chip>
        }
      >
        <MenuCheck checked={!chosen} onSelect={() => onChange({ ...view, [name]: undefined })}>
          Any {label.toLowerCase()}
        </MenuCheck>
        {choices.map(({ name: value, count }) => (
          <MenuCheck key={value} checked={value === chosen} onSelect={() => toggle(name, value)}>
            <span className="truncate">
              <VisibleText text={value} />
            </span>{" "}
            <span className="text-xs text-muted">
              <Count of={count} />
            </span>
          </MenuCheck>
        ))}
      </Menu>
    );
  };
  return (
    <div
      role="group"
      aria-label="Filters"
      className="flex shrink-0 flex-wrap gap-1.5 border-b px-4 py-2 md:px-5"
    >
      {can(role, "reviews:decide") && switchFor("Mine", "mine", "true", summary.mine)}
      {(summary.in_doubt > 0 || view.status) && switchFor("In doubt", "status", "in_doubt", summary.in_doubt)}
      {menuFor("Agent", "agent", summary.agents)}
      {menuFor("Capability", "capability", summary.capabilities)}
      {menuFor(
        "Risk",
        "risk",
        RISK_CHOICES.map((name) => ({ name })),
      )}
      <Chip on={view.order === "newest"} className="sm:ml-auto" onClick={() => toggle("order", "newest")}>
        <ArrowDownUp className="size-3" />
        {view.order === "newest" ? "Newest first" : "Oldest first"}
      </Chip>
    </div>
  );
}

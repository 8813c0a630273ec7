import { Tabs } from "radix-ui";
import { useState, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";

export interface SideTab {
  id: string;
  label: string;
  /** How many things in it want attention. */
  count?: number;
  content: ReactNode;
}

interface SideTabsProps {
  tabs: SideTab[];
  open: string;
  onOpen: (id: string) => void;
}

/** A tab is made when it is first opened, and then keeps what was typed into it. */
export function SideTabs({ tabs, open, onOpen }: SideTabsProps): ReactNode {
  const [opened, setOpened] = useState([open]);
  if (!opened.includes(open)) setOpened([...opened, open]);
  return (
    <Tabs.Root
      value={open}
      onValueChange={onOpen}
      className="flex min-h-0 min-w-0 flex-col max-lg:border-t lg:border-l"
    >
      <Tabs.List aria-label="Tools" className="flex shrink-0 flex-wrap border-b px-1.5 xl:gap-x-1">
        {tabs.map(({ id, label, count }) => (
          <Tabs.Trigger
            key={id}
            value={id}
            className="-mb-px flex h-10 items-center gap-1.5 border-b-2 border-transparent px-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {label}
            {Boolean(count) && <Badge tone="warn">{count}</Badge>}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {tabs.map(({ id, content }) => (
        <Tabs.Content
          key={id}
          value={id}
          forceMount
          hidden={id !== open}
          className="relative min-h-0 flex-1 p-3 -outline-offset-2 lg:overflow-y-auto"
        >
          {opened.includes(id) && content}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}

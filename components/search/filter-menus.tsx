"use client";
import { CalendarRange, ListFilter } from "lucide-react";
import { useState, type ReactNode } from "react";
import { STATUSES } from "@/components/actions/status.tsx";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Field } from "@/components/ui/field.tsx";
import { Menu, MenuCheck, MenuItem, MenuSeparator } from "@/components/ui/menu.tsx";
import { splitQuery } from "@/lib/search/language/syntax.ts";
import { isTimeClause, rangeBetween, withRange } from "./address.ts";

interface MenuProps {
  query: string;
  onSearch(query: string): void;
}

const RANGES: Record<string, string> = {
  "": "All time",
  "after:15m": "Last 15 minutes",
  "after:1h": "Last hour",
  "on:today": "Today",
  "after:24h": "Last 24 hours",
  "after:7d": "Last 7 days",
  "after:30d": "Last 30 days",
};

const MONTH = new Intl.DateTimeFormat("en", { month: "long", year: "numeric", timeZone: "UTC" });

function labelOf(range: string): string {
  const month = /^on:(\d{4}-(?:0[1-9]|1[0-2]))$/.exec(range)?.[1];
  return month ? MONTH.format(new Date(month)) : (RANGES[range] ?? "Custom range");
}

function recentMonths(): string[] {
  const now = new Date();
  const starts = [0, 1].map((back) => new Date(Date.UTC(now.getFullYear(), now.getMonth() - back)));
  return starts.map((start) => `on:${start.toISOString().slice(0, 7)}`);
}

export function StatusMenu({ query, onSearch }: MenuProps): ReactNode {
  const clauses = splitQuery(query).map(({ written }) => written);
  return (
    <Menu align="end" trigger={<Button icon={<ListFilter />}>Status</Button>}>
      {Object.entries(STATUSES).map(([status, { label, icon: Icon }]) => {
        const filter = `status:${status}`;
        const isOn = clauses.includes(filter);
        const toggled = isOn ? clauses.filter((other) => other !== filter) : [filter, ...clauses];
        return (
          <MenuCheck key={status} checked={isOn} onSelect={() => onSearch(toggled.join(" "))}>
            <Icon className="text-muted" />
            {label}
          </MenuCheck>
        );
      })}
    </Menu>
  );
}

export function TimeMenu({ query, onSearch }: MenuProps): ReactNode {
  const [isChoosing, setChoosing] = useState(false);
  const current = splitQuery(query)
    .filter(isTimeClause)
    .map(({ written }) => written)
    .join(" ");
  return (
    <>
      <Menu align="end" trigger={<Button icon={<CalendarRange />}>{labelOf(current)}</Button>}>
        {[...Object.keys(RANGES), ...recentMonths()].map((range) => (
          <MenuCheck
            key={range}
            checked={range === current}
            onSelect={() => onSearch(withRange(query, range))}
          >
            {labelOf(range)}
          </MenuCheck>
        ))}
        <MenuSeparator />
        <MenuItem onSelect={() => setChoosing(true)}>Choose a range…</MenuItem>
      </Menu>
      <FormDialog
        title="Choose a range"
        description="In your own time zone. Leave either end empty to keep it open."
        open={isChoosing}
        onOpenChange={setChoosing}
        submit="Search"
        onSubmit={async (field) => {
          const [start, end] = [field("from"), field("to")].map((time) =>
            time ? new Date(time) : undefined,
          );
          if (start && end && start >= end) throw new Error("The end must come after the start.");
          onSearch(withRange(query, rangeBetween(start, end)));
        }}
      >
        <Field label="From" name="from" type="datetime-local" max="9999-12-31T00:00" />
        <Field label="To" name="to" type="datetime-local" max="9999-12-31T00:00" />
      </FormDialog>
    </>
  );
}

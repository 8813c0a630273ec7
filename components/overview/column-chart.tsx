"use client";
import { useEffect, useRef, type ReactNode, type RefObject } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, useActiveTooltipLabel, XAxis, YAxis } from "recharts";
import { searchPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import type { Column, ColumnsProps } from "./columns.tsx";
import { Swatch } from "./fills.tsx";

const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };
const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** A click opens the search behind a bar. The arrows move between columns, and Enter opens one's search. */
export function ColumnChart({ title, series, columns }: ColumnsProps): ReactNode {
  const { project, goTo } = useWorkspace();
  const pointed = useRef<Column>(undefined);
  const open = (target: { q: string } | undefined): void => target && goTo(searchPath(project.id, target.q));
  return (
    <div className="h-full" onKeyDown={({ key }) => key === "Enter" && open(pointed.current)}>
      <BarChart
        responsive
        width="100%"
        height="100%"
        data={columns.map(({ figures }, at) => ({
          at,
          ...Object.fromEntries(figures.map(({ count }, place) => [place, count])),
        }))}
        margin={{ top: 8, right: 0, bottom: 0, left: 0 }}
        barCategoryGap="12%"
        aria-label={`${title}. The arrow keys move between columns, and Enter opens a column's receipts.`}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          dataKey="at"
          tickFormatter={(at: number) => columns[at]?.tick ?? ""}
          minTickGap={series.length > 1 ? 20 : 0}
          {...AXIS}
        />
        <YAxis
          width={38}
          allowDecimals={false}
          tickFormatter={(count: number) => compact.format(count)}
          {...AXIS}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: "var(--color-hover)" }}
          content={<Reading series={series} columns={columns} pointed={pointed} />}
        />
        {series.map(({ label, fill }, place) => (
          <Bar
            key={label}
            dataKey={String(place)}
            stackId="all"
            fill={fill}
            isAnimationActive={false}
            className="cursor-pointer"
            onClick={({ payload }) => open(columns[(payload as { at: number }).at]?.figures[place])}
          />
        ))}
      </BarChart>
    </div>
  );
}

function Reading({
  series,
  columns,
  pointed: pointedRef,
}: Omit<ColumnsProps, "title"> & { pointed: RefObject<Column | undefined> }): ReactNode {
  const column = columns[Number(useActiveTooltipLabel())];
  useEffect(() => {
    pointedRef.current = column;
  });
  return (
    <div role="status" aria-atomic className="card space-y-0.5 px-2.5 py-2 text-xs shadow-lg">
      <p className="font-medium">{column?.label}</p>
      {series.map(({ label, fill }, place) => (
        <p key={label} className="flex items-center gap-1.5">
          <Swatch fill={fill} />
          <span className="mr-auto pr-3 text-muted">{label}</span>{" "}
          <span className="tabular-nums">{column?.figures[place]?.count.toLocaleString("en")}</span>
        </p>
      ))}
    </div>
  );
}

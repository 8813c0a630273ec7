"use client";
import { Table2 } from "lucide-react";
import dynamic from "next/dynamic";
import { useState, type ReactNode } from "react";
import { ViewToggle } from "@/components/ui/view-toggle.tsx";
import type { Figure } from "@/lib/overview/charts.ts";
import { SearchLink } from "./search-link.tsx";

const ColumnChart = dynamic(async () => (await import("./column-chart.tsx")).ColumnChart, { ssr: false });

export interface Column {
  /** On the axis. */
  tick: string;
  label: string;
  /** The search for the whole column. */
  q: string;
  /** One for each series. */
  figures: Figure[];
}

export interface ColumnsProps {
  title: string;
  series: { label: string; fill: string }[];
  columns: Column[];
}

/** A chart, or the same figures as a table of links. */
export function Columns(props: ColumnsProps): ReactNode {
  const [isTable, setTable] = useState(false);
  return (
    <div className="space-y-1">
      <div className={isTable ? undefined : "h-52"}>
        {isTable ? <FigureTable {...props} /> : <ColumnChart {...props} />}
      </div>
      <ViewToggle icon={Table2} label="Show as a table" isOn={isTable} onChange={setTable} />
    </div>
  );
}

function FigureTable({ title, series, columns }: ColumnsProps): ReactNode {
  return (
    <table aria-label={title} className="w-full table-fixed text-right text-xs wrap-anywhere tabular-nums">
      <thead className="text-muted">
        <tr>
          <th className="w-2/5 text-left align-bottom font-normal sm:w-1/4">Time</th>
          {series.map(({ label }) => (
            <th key={label} className="pb-1 pl-1 align-bottom font-normal">
              <span className="max-sm:[writing-mode:vertical-rl]">{label}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {columns.map(({ label, figures }, row) => (
          <tr key={row} className="border-t">
            <th scope="row" className="py-1 text-left font-normal">
              {label}
            </th>
            {figures.map(({ count, q }, place) => (
              <td key={place} className="text-muted">
                {count > 0 ? (
                  <SearchLink q={q} className="link inline-block min-w-6 py-1">
                    {count.toLocaleString("en")}
                  </SearchLink>
                ) : (
                  0
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

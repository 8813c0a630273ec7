import type { ReactNode } from "react";
import {
  parameters,
  renderProjectPage,
  type ProjectProps,
  type SearchParams,
} from "@/app/_server/render-page.tsx";
import { overviewPath } from "@/components/data/paths.ts";
import { OverviewPage } from "@/components/overview/overview-page.tsx";

export const metadata = { title: "Overview" };

export default async function Overview({
  params,
  searchParams,
}: ProjectProps & { searchParams: SearchParams }): Promise<ReactNode> {
  const { project } = await params;
  const { range, agent } = await parameters(searchParams, "range", "agent");
  return renderProjectPage(project, overviewPath(project, { range, agent }), () => <OverviewPage />);
}

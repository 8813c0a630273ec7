import { notFound } from "next/navigation";
import type { ProjectProps, SearchParams } from "@/app/_server/render-page.tsx";
import { agentId } from "@/lib/platform/fields.ts";

export type AgentProps<More = object> = ProjectProps<{ agent: string } & More> & {
  searchParams: SearchParams;
};

/** Next hands a page its path's steps still encoded. */
export function agentIn(step: string): string {
  return agentId.safeParse(decodeURIComponent(step)).data ?? notFound();
}

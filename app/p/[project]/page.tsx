import { redirect } from "next/navigation";
import type { ProjectProps } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";

export default async function ProjectHome({ params }: ProjectProps): Promise<never> {
  redirect(projectPath((await params).project, "reviews"));
}

import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { projectPath } from "@/components/data/paths.ts";
import { NoProjects } from "@/components/team/no-projects.tsx";
import { isSetUp } from "@/lib/setup/set-up.ts";
import { renderPage } from "./_server/render-page.tsx";
import { homeProjectId, runningPlatform } from "./_server/visitor.ts";

export default async function Home(): Promise<ReactNode> {
  if (!(await isSetUp(await runningPlatform()))) redirect("/setup");
  return renderPage("/", async (scope) => {
    const projectId = await homeProjectId(scope);
    return projectId ? redirect(projectPath(projectId, "reviews")) : <NoProjects email={scope.user.email} />;
  });
}

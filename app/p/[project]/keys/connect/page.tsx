import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { ConnectPage } from "@/components/onboarding/connect-page.tsx";
import { requirePermission } from "@/lib/access/scope.ts";

export const metadata = { title: "Connect an agent" };

export default async function Connect({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return renderProjectPage(project, projectPath(project, "keys", "connect"), (scope) => {
    requirePermission(scope, "keys:manage");
    return <ConnectPage />;
  });
}

import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { KeysPage } from "@/components/keys/keys-page.tsx";
import { listKeys } from "@/lib/keys/keys.ts";

export const metadata = { title: "Keys" };

export default async function Keys({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return renderProjectPage(project, projectPath(project, "keys"), async (scope) => (
    <KeysPage projectId={project} keys={(await listKeys(scope, {})).items} />
  ));
}

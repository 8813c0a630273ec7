import type { ReactNode } from "react";
import { Framed } from "@/app/_server/framed.tsx";
import type { ProjectProps } from "@/app/_server/render-page.tsx";

export default async function ProjectLayout({
  params,
  children,
}: ProjectProps & { children: ReactNode }): Promise<ReactNode> {
  return <Framed projectId={(await params).project}>{children}</Framed>;
}

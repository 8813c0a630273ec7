import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { LedgerPage } from "@/components/ledger/ledger-page.tsx";
import { getLedger } from "@/lib/proof/ledger.ts";

export const metadata = { title: "Ledger" };

export default async function Ledger({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return renderProjectPage(project, projectPath(project, "ledger"), async (scope) => (
    <LedgerPage start={await getLedger(scope, {})} />
  ));
}

import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { projectPath } from "@/components/data/paths.ts";
import { ReceiptPage } from "@/components/receipts/receipt-page.tsx";
import { getReceipt } from "@/lib/receipts/get-receipt.ts";

export const metadata = { title: "Receipt" };

export default async function OneReceipt({ params }: ProjectProps<{ action: string }>): Promise<ReactNode> {
  const { project, action } = await params;
  return renderProjectPage(project, projectPath(project, "receipts", action), async (scope) => (
    <ReceiptPage projectId={project} start={pack(await getReceipt(scope, { action_id: action }))} />
  ));
}

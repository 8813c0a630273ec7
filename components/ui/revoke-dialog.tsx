"use client";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { Button } from "./button.tsx";
import { FormDialog } from "./dialog.tsx";

interface RevokeDialogProps {
  verb?: string;
  noun: string;
  /** Where the API deletes it. */
  path: string;
  /** What revoking will do. */
  children: ReactNode;
  warning?: ReactNode;
}

export function RevokeDialog({
  verb = "Revoke",
  noun,
  path,
  children,
  warning,
}: RevokeDialogProps): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      trigger={<Button>{verb}</Button>}
      title={`${verb} this ${noun}?`}
      description={children}
      submit={`${verb} ${noun}`}
      look="danger"
      onSubmit={async () => {
        await send("DELETE", path);
        router.refresh();
      }}
    >
      {warning}
    </FormDialog>
  );
}

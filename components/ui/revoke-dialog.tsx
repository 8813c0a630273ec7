"use client";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { Button } from "./button.tsx";
import { FormDialog } from "./dialog.tsx";

interface RevokeDialogProps {
  noun: string;
  /** Where the API deletes it. */
  path: string;
  /** What revoking will do. */
  children: ReactNode;
}

export function RevokeDialog({ noun, path, children }: RevokeDialogProps): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      trigger={<Button>Revoke</Button>}
      title={`Revoke this ${noun}?`}
      description={children}
      submit={`Revoke ${noun}`}
      look="danger"
      onSubmit={async () => {
        await send("DELETE", path);
        router.refresh();
      }}
    />
  );
}

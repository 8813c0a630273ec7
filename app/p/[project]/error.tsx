"use client";

import { useTransition, type ReactNode } from "react";
import { Failed } from "@/components/frame/dead-ends.tsx";
import { Button } from "@/components/ui/button.tsx";

export default function FailedPage({ retry }: { retry: () => void }): ReactNode {
  const [busy, startRetrying] = useTransition();
  return (
    <Failed
      message="The console ran into an error. If it happens again, look for the cause in the console's log."
      actions={
        <Button busy={busy} onClick={() => startRetrying(retry)}>
          Try again
        </Button>
      }
    />
  );
}

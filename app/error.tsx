"use client";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Unframed } from "@/components/frame/dead-ends.tsx";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";

export default function FailedPage({ retry }: { retry: () => void }): ReactNode {
  return (
    <Unframed>
      <EmptyState
        icon={CircleAlert}
        heading="h1"
        title="This page could not be shown"
        actions={<Button onClick={retry}>Try again</Button>}
      >
        If it happens again, look for the cause in the console's log.
      </EmptyState>
    </Unframed>
  );
}

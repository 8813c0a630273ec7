"use client";

import type { ReactNode } from "react";
import { Unframed } from "@/components/frame/dead-ends.tsx";
import FailedPage from "./p/[project]/error.tsx";

export default function FailedFrame({ retry }: { retry: () => void }): ReactNode {
  return (
    <Unframed>
      <FailedPage retry={retry} />
    </Unframed>
  );
}

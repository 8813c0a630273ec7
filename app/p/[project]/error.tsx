"use client";

import type { ReactNode } from "react";
import { Failed } from "@/components/frame/dead-ends.tsx";

export default function FailedPage({ retry }: { retry: () => void }): ReactNode {
  return <Failed message="If it happens again, look for the cause in the console's log." retry={retry} />;
}

import { Eraser } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Erasure } from "@/sdk/src/core/action/action.ts";

export function ErasedNotice({ erasure: { at, by } }: { erasure: Erasure }): ReactNode {
  return (
    <Notice icon={Eraser}>
      This receipt's content was erased by {by ? <VisibleText text={by.name} /> : "the project's retention"}{" "}
      on <Time at={at} precise />.
    </Notice>
  );
}

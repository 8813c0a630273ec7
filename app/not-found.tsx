import type { ReactNode } from "react";
import { NotFound, Unframed } from "@/components/frame/dead-ends.tsx";

export default function UnknownPage(): ReactNode {
  return (
    <Unframed>
      <NotFound />
    </Unframed>
  );
}

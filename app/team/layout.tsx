import type { ReactNode } from "react";
import { Framed } from "@/app/_server/framed.tsx";

export default function FramedLayout({ children }: { children: ReactNode }): ReactNode {
  return <Framed>{children}</Framed>;
}

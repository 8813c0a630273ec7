import type { ComponentProps, ReactNode } from "react";
import { searchPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Link } from "@/components/ui/link.tsx";

export function SearchLink({
  q,
  ...rest
}: { q: string } & Omit<ComponentProps<typeof Link>, "href">): ReactNode {
  return <Link href={searchPath(useWorkspace().project.id, q)} {...rest} />;
}

"use client";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { searchPath } from "@/components/data/paths.ts";
import { IN_DOUBT_QUERY, inDoubtCount } from "@/components/frame/attention.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Link } from "@/components/ui/link.tsx";

export function DoubtBanner(): ReactNode {
  const { project, attention } = useWorkspace();
  if (attention.inDoubt === 0) return null;
  const isOne = attention.inDoubt === 1 && !attention.moreInDoubt;
  return (
    <Link
      href={searchPath(project.id, IN_DOUBT_QUERY.q)}
      className="flex shrink-0 items-center gap-2 border-b bg-warn-soft px-4 py-2 text-warn -outline-offset-2 md:px-5"
    >
      <TriangleAlert />
      <span>
        {inDoubtCount(attention)} {isOne ? "action is" : "actions are"} in doubt: started, with no known
        outcome.{" "}
        <span className="font-medium underline underline-offset-2">Look into {isOne ? "it" : "them"}</span>
      </span>
    </Link>
  );
}

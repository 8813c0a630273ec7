import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { StatusBadge } from "@/components/actions/status.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Report, ReportedCall } from "@/lib/backtest/report.ts";

const CALLS_AT_FIRST = 3;

interface CallGroupProps {
  group: Report["overruled"];
  open?: boolean;
  /** The heading. */
  children: ReactNode;
}

export function CallGroup({ group: { count, calls }, open, children }: CallGroupProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? calls : calls.slice(0, CALLS_AT_FIRST);
  return (
    <details open={open} className="group card overflow-hidden">
      <summary className="flex cursor-pointer list-none items-center gap-2 px-3 py-2.5 -outline-offset-2 hover:bg-hover">
        <ChevronRight className="text-muted group-open:rotate-90" />
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">{children}</span>
      </summary>
      <ul className="divide-y border-t">
        {shown.map((call) => (
          <CallItem key={call.action_id} call={call} />
        ))}
      </ul>
      {shown.length < count && (
        <div className="flex min-h-10 items-center justify-between gap-2 border-t px-3 text-muted">
          The newest {shown.length} of {count.toLocaleString("en")}
          {!showsAll && (
            <Button look="quiet" onClick={() => setShowsAll(true)}>
              Show more
            </Button>
          )}
        </div>
      )}
    </details>
  );
}

function CallItem({ call }: { call: ReportedCall }): ReactNode {
  const { project } = useWorkspace();
  return (
    <li className="space-y-0.5 px-3 py-2 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2">
        <Link href={projectPath(project.id, "receipts", call.action_id)} className="link font-medium">
          <VisibleText text={call.capability} />
        </Link>
        {call.objection === "edited" ? (
          <Badge tone="warn">Edited</Badge>
        ) : (
          <StatusBadge status={call.status} />
        )}
        <span className="ml-auto text-xs text-muted">
          <Time at={call.created_at} />
        </span>
      </div>
      <p>
        <VisibleText text={call.args} />
      </p>
      {call.note && (
        <p className="text-muted">
          Reviewer: <VisibleText text={call.note} />
        </p>
      )}
      {call.reasons.map(({ message, origin, line }) => (
        <p key={message} className="text-xs leading-5 text-muted">
          {line !== undefined && `${origin === "file" ? "Agent's file" : "Draft"}, line ${line}: `}
          <VisibleText text={message} />
        </p>
      ))}
    </li>
  );
}

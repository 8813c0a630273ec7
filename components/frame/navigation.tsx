"use client";
import {
  Bell,
  Blocks,
  Inbox,
  KeyRound,
  PawPrint,
  ReceiptText,
  Settings,
  ShieldCheck,
  Ticket,
  TriangleAlert,
  Users,
  type LucideIcon,
} from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { projectPath, queuePath } from "@/components/data/paths.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Link } from "@/components/ui/link.tsx";
import { can, type Permission } from "@/lib/access/permissions.ts";
import { useWorkspace } from "./workspace.ts";

const SECTIONS: { step: string; label: string; icon: LucideIcon; needs: Permission }[] = [
  { step: "reviews", label: "Reviews", icon: Inbox, needs: "reviews:read" },
  { step: "receipts", label: "Receipts", icon: ReceiptText, needs: "receipts:read" },
  { step: "ledger", label: "Ledger", icon: ShieldCheck, needs: "receipts:read" },
  { step: "pawprints", label: "Pawprints", icon: PawPrint, needs: "pawprints:read" },
  { step: "skills", label: "Skills", icon: Blocks, needs: "skills:read" },
  { step: "grants", label: "Grants", icon: Ticket, needs: "reviews:read" },
  { step: "keys", label: "Keys", icon: KeyRound, needs: "keys:manage" },
  { step: "notifications", label: "Notifications", icon: Bell, needs: "notifications:manage" },
  { step: "settings", label: "Settings", icon: Settings, needs: "projects:manage" },
];

const ENTRY =
  "flex h-8 shrink-0 items-center gap-2 rounded-md px-2.5 font-medium text-muted -outline-offset-2 " +
  "hover:bg-hover hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink";

export function Navigation(): ReactNode {
  const { project, role, summary } = useWorkspace();
  const pathname = usePathname();
  return (
    <nav
      aria-label="Project"
      className="col-span-full flex gap-0.5 max-md:order-last max-md:flex-wrap md:flex-col"
    >
      {SECTIONS.filter(({ needs }) => can(role, needs)).map(({ step, label, icon: Icon }) => {
        const href = projectPath(project.id, step);
        return (
          <Link
            key={step}
            href={href}
            aria-current={pathname.startsWith(href) ? "page" : undefined}
            className={ENTRY}
          >
            <Icon className="max-md:hidden" />
            <span className="flex-1">{label}</span>
            {step === "reviews" && summary.total > 0 && (
              <Badge tone="accent">{summary.total.toLocaleString("en")}</Badge>
            )}
          </Link>
        );
      })}
      {can(role, "people:manage") && (
        <Link href="/team" aria-current={pathname.startsWith("/team") ? "page" : undefined} className={ENTRY}>
          <Users className="max-md:hidden" />
          Team
        </Link>
      )}
      {summary.in_doubt > 0 && (
        <Link
          href={queuePath(project.id, { status: "in_doubt" })}
          className={`${ENTRY} max-md:hidden md:mt-3`}
        >
          <TriangleAlert className="text-warn" />
          <span className="flex-1">In doubt</span>
          <Badge tone="warn">{summary.in_doubt}</Badge>
        </Link>
      )}
    </nav>
  );
}

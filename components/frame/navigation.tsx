"use client";
import clsx from "clsx";
import {
  Bell,
  Blocks,
  ChartColumn,
  ChevronDown,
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
import { Fragment, type ReactNode } from "react";
import { projectPath, queuePath } from "@/components/data/paths.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Menu, MenuSeparator } from "@/components/ui/menu.tsx";
import { can, type Permission } from "@/lib/access/permissions.ts";
import { MenuLink } from "./menu-link.tsx";
import { useWorkspace } from "./workspace.ts";

interface Section {
  /** Under the project, unless it starts with a slash. */
  step: string;
  label: string;
  icon: LucideIcon;
  needs: Permission;
}

/** The first group is all that a phone has room for. */
const SECTIONS: Record<string, Section[]> = {
  "": [
    { step: "reviews", label: "Reviews", icon: Inbox, needs: "reviews:read" },
    { step: "overview", label: "Overview", icon: ChartColumn, needs: "receipts:read" },
    { step: "receipts", label: "Receipts", icon: ReceiptText, needs: "receipts:read" },
  ],
  Govern: [
    { step: "pawprints", label: "Pawprints", icon: PawPrint, needs: "pawprints:read" },
    { step: "skills", label: "Skills", icon: Blocks, needs: "skills:read" },
    { step: "grants", label: "Grants", icon: Ticket, needs: "reviews:read" },
    { step: "ledger", label: "Ledger", icon: ShieldCheck, needs: "receipts:read" },
  ],
  Manage: [
    { step: "keys", label: "Keys", icon: KeyRound, needs: "keys:manage" },
    { step: "notifications", label: "Notifications", icon: Bell, needs: "notifications:manage" },
    { step: "/team", label: "Team", icon: Users, needs: "people:manage" },
    { step: "settings", label: "Settings", icon: Settings, needs: "projects:manage" },
  ],
};

const ENTRY =
  "flex h-8 shrink-0 items-center gap-1.5 rounded-md px-2 font-medium text-muted -outline-offset-2 md:gap-2 md:px-2.5 " +
  "hover:bg-hover hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink";

export function Navigation(): ReactNode {
  const { project, role, summary } = useWorkspace();
  const pathname = usePathname();
  const groups = Object.entries(SECTIONS).flatMap(([title, sections]) => {
    const entries = sections
      .filter(({ needs }) => can(role, needs))
      .map((section) => {
        const href = section.step.startsWith("/") ? section.step : projectPath(project.id, section.step);
        return { ...section, href, current: pathname.startsWith(href) ? ("page" as const) : undefined };
      });
    return entries.length > 0 ? { title, entries } : [];
  });
  const others = groups.slice(1);
  const inDoubt = (As: typeof MenuLink, className?: string): ReactNode => (
    <As href={queuePath(project.id, { status: "in_doubt" })} className={className}>
      <TriangleAlert className="text-warn" />
      <span className="flex-1">In doubt</span>
      <Badge tone="warn">{summary.in_doubt}</Badge>
    </As>
  );

  return (
    <nav
      aria-label="Project"
      className="col-span-full flex min-h-0 max-md:order-last md:flex-col md:gap-4 md:overflow-y-auto"
    >
      {groups.map(({ title, entries }) => (
        <div
          key={title}
          role="group"
          aria-label={title || undefined}
          className={clsx("flex gap-0.5 md:flex-col", title && "max-md:hidden")}
        >
          {title && (
            <p aria-hidden className="px-2.5 pb-0.5 text-xs text-muted">
              {title}
            </p>
          )}
          {entries.map(({ step, label, icon: Icon, href, current }) => (
            <Fragment key={step}>
              <Link href={href} aria-current={current} className={ENTRY}>
                <Icon className="max-md:hidden" />
                <span className="flex-1">{label}</span>
                {step === "reviews" && summary.total > 0 && (
                  <Badge tone="accent">{summary.total.toLocaleString("en")}</Badge>
                )}
              </Link>
              {step === "reviews" && summary.in_doubt > 0 && inDoubt(Link, `${ENTRY} max-md:hidden`)}
            </Fragment>
          ))}
        </div>
      ))}
      <Menu
        align="end"
        trigger={
          <button
            type="button"
            aria-current={others.some(({ entries }) => entries.some(({ current }) => current)) || undefined}
            className={`${ENTRY} ml-auto md:hidden`}
          >
            More
            <ChevronDown />
          </button>
        }
      >
        {summary.in_doubt > 0 && inDoubt(MenuLink)}
        {others.map(({ title, entries }, place) => (
          <Fragment key={title}>
            {(place > 0 || summary.in_doubt > 0) && <MenuSeparator />}
            {entries.map(({ label, icon: Icon, href, current }) => (
              <MenuLink
                key={href}
                href={href}
                aria-current={current}
                className="aria-[current]:font-semibold"
              >
                <Icon className="text-muted" />
                {label}
              </MenuLink>
            ))}
          </Fragment>
        ))}
      </Menu>
    </nav>
  );
}

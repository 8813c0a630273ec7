import type { ReactNode } from "react";
import { Link } from "@/components/ui/link.tsx";
import { Column, Page } from "@/components/ui/page.tsx";

const TABS = { People: "/team", Groups: "/team/groups", Activity: "/team/activity" };

export function TeamPage({ tab, children }: { tab: keyof typeof TABS; children: ReactNode }): ReactNode {
  return (
    <Page title="Team">
      <Column>
        <nav aria-label="Team" className="flex gap-5 border-b">
          {Object.entries(TABS).map(([name, href]) => (
            <Link
              key={name}
              href={href}
              aria-current={name === tab ? "page" : undefined}
              className="-mb-px border-b-2 border-transparent pb-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
            >
              {name}
            </Link>
          ))}
        </nav>
        {children}
      </Column>
    </Page>
  );
}

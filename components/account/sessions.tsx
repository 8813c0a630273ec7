import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { Section } from "@/components/ui/page.tsx";
import { RevokeDialog } from "@/components/ui/revoke-dialog.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { SessionView } from "@/lib/access/sessions.ts";

// In this order, since a browser also names the ones that it descends from.
const BROWSERS = { "Edg/": "Edge", "Firefox/": "Firefox", "Chrome/": "Chrome", "Safari/": "Safari" };
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Windows: "Windows",
  Mac: "macOS",
  Linux: "Linux",
};

function deviceOf(userAgent: string): string {
  const [browser = "A browser", system] = [BROWSERS, SYSTEMS].map(
    (names) => Object.entries(names).find(([sign]) => userAgent.includes(sign))?.[1],
  );
  return system ? `${browser} on ${system}` : browser;
}

export function Sessions({ sessions }: { sessions: SessionView[] }): ReactNode {
  return (
    <Section title="Sessions" hint="The browsers where you are signed in.">
      <ItemList>
        {sessions.map(({ id, user_agent, current, created_at, expires_at }) => (
          <Item
            key={id}
            title={
              <>
                {deviceOf(user_agent)}
                {current && <Badge tone="accent">This browser</Badge>}
              </>
            }
            actions={
              !current && (
                <RevokeDialog noun="session" path={`/v1/sessions/${id}`}>
                  {deviceOf(user_agent)} will be signed out at once.
                </RevokeDialog>
              )
            }
          >
            <span>
              Signed in <Time at={created_at} />
            </span>
            <span>
              Ends <Time at={expires_at} />
            </span>
          </Item>
        ))}
      </ItemList>
    </Section>
  );
}

import type { ReactNode } from "react";
import { renderLink } from "@/app/_server/render-link.tsx";
import type { SearchParams } from "@/app/_server/render-page.tsx";
import { ChoosePassword } from "@/components/account/choose-password.tsx";
import { SsoButton } from "@/components/account/sso-button.tsx";
import { ROLE_WORDS } from "@/components/team/roles.ts";
import { Doorway } from "@/components/ui/doorway.tsx";
import { previewInvitation } from "@/lib/teams/join.ts";

export const metadata = { title: "Join" };

export default function JoinPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  return renderLink(
    searchParams,
    { href: "/sign-in", label: "Joined already? Sign in" },
    async (scope, token) => {
      const { email, role, invited_by } = await previewInvitation(scope, { token });
      return (
        <Doorway
          title="Join your team on Pawly"
          lead={`${invited_by} invited you as ${ROLE_WORDS[role].one}.`}
        >
          <SsoButton label={scope.platform.config.oidc?.label} next="/" />
          <ChoosePassword path="/v1/join" token={token} email={email} submit="Join" />
        </Doorway>
      );
    },
  );
}

import type { ReactNode } from "react";
import { renderLink } from "@/app/_server/render-link.tsx";
import type { SearchParams } from "@/app/_server/render-page.tsx";
import { ChoosePassword } from "@/components/account/choose-password.tsx";
import { Doorway } from "@/components/ui/doorway.tsx";
import { previewReset } from "@/lib/teams/reset-password.ts";

export const metadata = { title: "Choose a new password" };

export default function ResetPasswordPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  return renderLink(
    searchParams,
    { href: "/forgot-password", label: "Get a new link" },
    async (scope, token) => {
      const { email } = await previewReset(scope, { token });
      return (
        <Doorway
          title="Choose a new password"
          lead="This signs you out everywhere, and revokes your user tokens."
        >
          <ChoosePassword path="/v1/reset-password" token={token} email={email} submit="Set password" />
        </Doorway>
      );
    },
  );
}

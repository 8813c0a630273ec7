import type { ReactNode } from "react";
import { renderPage } from "@/app/_server/render-page.tsx";
import { Password } from "@/components/account/password.tsx";
import { Sessions } from "@/components/account/sessions.tsx";
import { Tokens } from "@/components/account/tokens.tsx";
import { Column, Page } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { getAccount } from "@/lib/access/account.ts";
import { listSessions } from "@/lib/access/sessions.ts";
import { listTokens } from "@/lib/access/user-tokens.ts";

export const metadata = { title: "Account" };

export default function AccountPage(): Promise<ReactNode> {
  return renderPage("/account", async (scope) => (
    <Page title="Account">
      <Column>
        <Rows>
          <Row label="Email">{scope.user.email}</Row>
          <Row label="Role">
            <span className="capitalize">{scope.role}</span>
          </Row>
          <Row label="Password">
            <Password account={await getAccount(scope, {})} />
          </Row>
        </Rows>
        <Sessions sessions={(await listSessions(scope, {})).items} />
        <Tokens tokens={(await listTokens(scope, {})).items} />
      </Column>
    </Page>
  ));
}

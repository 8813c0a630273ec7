"use client";
import { useState, type ReactNode } from "react";
import { get } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { InstallCommand } from "@/components/onboarding/install-command.tsx";
import { CopyBlock } from "@/components/ui/copy-block.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { Column, Page, Section } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { Time } from "@/components/ui/time.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { LedgerView } from "@/lib/proof/ledger.ts";
import { DownloadLink } from "./download-link.tsx";

export function LedgerPage({ start }: { start: LedgerView }): ReactNode {
  const { project, role } = useWorkspace();
  const [{ size, latest, public_key, problem }, setLedger] = useState(start);
  useReloading(project.id, async (signal) => setLedger(await get(projectApi(project.id, "ledger"), signal)));
  const exportLink = !problem && (
    <DownloadLink href={projectApi(project.id, "ledger", "export")} look="primary">
      Export
    </DownloadLink>
  );
  return (
    <Page title="Ledger" actions={exportLink}>
      <Column>
        {problem && (
          <Notice tone="bad" role="alert">
            {problem}
          </Notice>
        )}
        <Section
          title="Records"
          hint="Every step of every action, and every change to this project, in a signed log."
        >
          <Rows>
            <Row label="Recorded">{size.toLocaleString("en")}</Row>
            {latest && (
              <Row label="Sealed">
                {latest.size === size ? "All" : latest.size.toLocaleString("en")},{" "}
                <Time at={latest.sealed_at} />
              </Row>
            )}
          </Rows>
        </Section>
        {latest && (
          <Section
            title="Latest checkpoint"
            hint="Keep one outside the console, or have a webhook receive them. Any later rewrite of what it covers then shows."
            actions={
              <DownloadLink
                href={`data:text/plain;charset=utf-8,${encodeURIComponent(latest.checkpoint)}`}
                filename={`pawly-checkpoint-${latest.size}.txt`}
              >
                Save
              </DownloadLink>
            }
          >
            <CopyBlock label="checkpoint" text={latest.checkpoint} />
          </Section>
        )}
        {public_key && (
          <>
            <Section
              title="Public key"
              hint="It never changes. Give it to your auditor once, apart from any export."
            >
              <CopyBlock label="public key" text={public_key} />
            </Section>
            <Section
              title="How to verify"
              hint="With Node.js, install the command in an empty folder. It checks an export or one receipt's proof, offline, and names the first record that was changed, removed or moved. Add --checkpoint with one that you saved."
            >
              <InstallCommand />
              <CopyBlock
                label="verify command"
                text={`npx --no-install pawly verify FILE --key ${public_key}`}
              />
            </Section>
          </>
        )}
        {public_key && can(role, "activity:read") && (
          <Section
            title="The team's ledger"
            hint="Invitations, roles and groups are in a ledger of their own, under the same key."
            actions={<DownloadLink href="/v1/activity/export">Export</DownloadLink>}
          />
        )}
      </Column>
    </Page>
  );
}

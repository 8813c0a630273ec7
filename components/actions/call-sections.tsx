import type { ReactNode } from "react";
import { projectPath, searchPath } from "@/components/data/paths.ts";
import { GrantTerms } from "@/components/grants/grant-terms.tsx";
import { DecidedBy } from "@/components/pawprints/history/decided-by.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";
import { writeFilter } from "@/lib/search/language/syntax.ts";
import { awaitsClaim } from "@/sdk/src/core/action/action.ts";
import { MaskedText } from "./masked-text.tsx";
import { Reasons } from "./reasons.tsx";
import { marksIn, secretsIn } from "./secrets.ts";
import { hasFields, ValueSection } from "./value-section.tsx";

interface CallProps {
  projectId: string;
  receipt: Receipt;
}

interface SectionsProps extends CallProps {
  lines?: ReviewDetail["lines"];
  /** What follows the reasons. */
  children?: ReactNode;
}

/** What was asked and what the policy made of it, in the order that a reviewer needs. */
export function CallSections({ projectId, receipt, lines, children }: SectionsProps): ReactNode {
  const { args, original_args } = receipt;
  const inArgs = marksIn(receipt, "args");
  return (
    <>
      <CallPart receipt={receipt} name="facts" />
      {original_args ? (
        <div className="grid gap-4 xl:grid-cols-2">
          <ValueSection title="Arguments as asked" value={original_args} secrets={inArgs} />
          <ValueSection title="Arguments as edited" value={args} secrets={inArgs} />
        </div>
      ) : (
        <ValueSection title="Arguments" value={args} secrets={inArgs} />
      )}
      <Goal receipt={receipt} />
      <Reasons receipt={receipt} excerpts={lines?.map((line) => ({ ...line, lines: [line] }))} />
      {children}
      <CallPart receipt={receipt} name="context" />
      <CallPart receipt={receipt} name="constraints" />
      <Details projectId={projectId} receipt={receipt} />
    </>
  );
}

const PARTS = { facts: "Facts from your application", context: "Context", constraints: "Constraints" };

export function CallPart({ receipt, name }: { receipt: Receipt; name: keyof typeof PARTS }): ReactNode {
  const value = receipt[name] ?? {};
  return (
    hasFields(value) && (
      <ValueSection title={PARTS[name]} value={value} secrets={secretsIn(receipt.secrets, name)} />
    )
  );
}

export function Goal({ receipt }: { receipt: Receipt }): ReactNode {
  const { objective } = receipt;
  return (
    objective && (
      <Section title="Goal">
        <p className="overflow-clip border-l-2 pl-3 wrap-anywhere">
          <MaskedText text={objective} secrets={marksIn(receipt, "objective")} />
        </p>
      </Section>
    )
  );
}

export function Details({ projectId, receipt }: CallProps): ReactNode {
  const { capability, agent, run_id, on_behalf_of, expires_at } = receipt;
  const { file, published } = receipt.policy ?? {};
  const filterRow = (label: string, name: string, value: string | undefined): ReactNode =>
    value && (
      <Row label={label}>
        <Link href={searchPath(projectId, writeFilter(name, value))} className="link">
          <VisibleText text={value} />
        </Link>
      </Row>
    );
  const grantRow = (label: string, terms: Receipt["grant"]): ReactNode =>
    terms && (
      <Row label={label}>
        <Link href={`${projectPath(projectId, "grants")}#${terms.id}`} className="link font-mono text-xs">
          {terms.id}
        </Link>
        <GrantTerms terms={terms} />
      </Row>
    );
  return (
    <Section title="Details">
      <Rows>
        {filterRow("Capability", "capability", capability)}
        {filterRow("Agent", "agent", agent)}
        {receipt.policy && (
          <Row label="Decided by">
            <div className="flex flex-wrap gap-x-3">
              {file && (
                <DecidedBy receipt={receipt} origin="file">
                  File {file.slice(0, 8)}
                </DecidedBy>
              )}
              {published && (
                <DecidedBy receipt={receipt} origin="published">
                  Version {published}
                </DecidedBy>
              )}
            </div>
          </Row>
        )}
        {filterRow("Run", "run", run_id)}
        {on_behalf_of && (
          <Row label="On behalf of">
            <VisibleText text={on_behalf_of} />
          </Row>
        )}
        {expires_at && awaitsClaim(receipt.status) && (
          <Row label="Expires">
            <Time at={expires_at} precise />
          </Row>
        )}
        {grantRow("Allowed by grant", receipt.grant)}
        {grantRow("Grant made", receipt.grant_made)}
        <Row label="Action id">
          <code className="text-xs">{receipt.action_id}</code>
        </Row>
      </Rows>
    </Section>
  );
}

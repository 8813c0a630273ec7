import type { ReactNode } from "react";
import { ValueChange } from "@/components/actions/value-change.tsx";
import { Badge } from "@/components/ui/badge.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ReceiptDetail } from "@/lib/receipts/get-receipt.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";
import { lapsedAnswers } from "./lapsed.ts";

/** The console takes no name from an agent's report. */
function Who({ by }: { by: Person | undefined }): ReactNode {
  return by ? <VisibleText text={by.name} /> : "a reviewer outside the console";
}

export function Edits({ edits }: Pick<ReceiptDetail, "edits">): ReactNode {
  return edits.map(({ revision, by, at, changes }) => (
    <Section
      key={revision}
      title={`The edit that made revision ${revision}`}
      hint={
        <>
          By <Who by={by} />, <Time at={at} precise />
          {changes.length === 0 && ". What changed is masked in the record."}
        </>
      }
    >
      {changes.length > 0 && (
        <Rows>
          {changes.map(({ field, from, to }) => (
            <Row key={field} label={<VisibleText text={field} />}>
              <ValueChange from={from} to={to} />
            </Row>
          ))}
        </Rows>
      )}
    </Section>
  ));
}

export function Answers({ receipt }: { receipt: ReceiptDetail }): ReactNode {
  if (receipt.answers.length === 0) return null;
  const lapsed = lapsedAnswers(receipt).map((answer) => receipt.answers.indexOf(answer));
  return (
    <Section title="Who answered">
      <ItemList>
        {receipt.answers.map(({ decision, by, at, revision, note }, place) => (
          <Item
            key={place}
            title={
              <>
                <span>
                  {decision === "approve" ? "Approved" : "Rejected"} by <Who by={by} />
                </span>
                {lapsed.includes(place) && (
                  <Badge>{revision < receipt.revision ? "Lapsed with the edit" : "Lapsed"}</Badge>
                )}
              </>
            }
            below={
              note && (
                <p className="whitespace-pre-wrap">
                  “<VisibleText text={note} />”
                </p>
              )
            }
          >
            <span>{revision === 1 ? "Revision 1, as asked" : `Revision ${revision}, as edited`}</span>
            <Time at={at} precise />
          </Item>
        ))}
      </ItemList>
    </Section>
  );
}

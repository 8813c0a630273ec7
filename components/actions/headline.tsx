import type { ReactNode } from "react";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";

/** Only for lists and titles. A request's own sections show everything. */
const MOST_CHARACTERS = 300;

function Shortened({ text }: { text: string }): ReactNode {
  const characters = [...text.slice(0, 2 * MOST_CHARACTERS + 1)];
  const isLong = characters.length > MOST_CHARACTERS;
  return <VisibleText text={isLong ? `${characters.slice(0, MOST_CHARACTERS).join("")}…` : text} />;
}

/** The goal comes last: it is the model's own account, and needn't describe what would run. */
export function headlineOf({ title, capability, objective }: Receipt): string {
  return title || capability || objective || "No capability";
}

export function Headline({ receipt }: { receipt: Receipt }): ReactNode {
  return <Shortened text={headlineOf(receipt)} />;
}

/** One line that tells similar actions apart: the agent, then the capability or the first arguments. */
export function Byline({ receipt: { agent, title, capability, args } }: { receipt: Receipt }): ReactNode {
  const firstArguments = Object.entries(args)
    .slice(0, 3)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return <Shortened text={[agent, ...(title ? [capability] : firstArguments)].join(" · ")} />;
}

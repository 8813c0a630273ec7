import clsx from "clsx";
import { Database, FileText, Mail, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { MaskedText } from "./masked-text.tsx";
import type { Reading } from "./reading.ts";
import type { Mark } from "./secrets.ts";

/** Longer text is drawn plain, since an element for each word or line would stall the page. */
const MOST_DECORATED = 20_000;

// Stress is only ever added. Greying out what looks like a comment or a string could hide what runs.
const SHELL_JOINS = /(&&|\|\||\$\(|[;|&<>`])/;
const SQL_WORDS =
  /(;|\b(?:select|insert|into|update|delete|drop|truncate|alter|create|grant|revoke|table|from|where|set|values|join|on|and|or|not|in|union|group by|order by|limit|returning|with|cascade)\b)/i;

const READINGS = {
  shell: { name: "Shell command", icon: SquareTerminal, stressed: SHELL_JOINS },
  sql: { name: "SQL", icon: Database, stressed: SQL_WORDS },
  file: { name: "File content", icon: FileText, stressed: undefined },
  email: { name: "Message", icon: Mail, stressed: undefined },
};

interface TextProps {
  reading: Reading;
  text: string;
  secrets: readonly Mark[];
}

/** A row of `Rows` for text with a form of its own. All of it is shown, and always as text. */
export function ReadableText({ label, ...props }: TextProps & { label: ReactNode }): ReactNode {
  const { name, icon: Icon } = READINGS[props.reading];
  return (
    <div className="space-y-1.5 px-3 pt-2 pb-3">
      <dt className="flex justify-between gap-3 wrap-anywhere text-muted">
        {label}
        <span className="flex shrink-0 items-center gap-1 text-xs">
          <Icon className="size-3.5" />
          {name}
        </span>
      </dt>
      <dd
        className={clsx(
          "overflow-clip rounded-md border bg-canvas px-3 py-2 wrap-anywhere whitespace-break-spaces",
          props.reading === "email" ? "text-[14px] leading-6" : "font-mono",
          props.reading === "shell" &&
            "pl-7 before:absolute before:-ml-4 before:text-muted before:content-['$'] relative",
        )}
      >
        <Decorated {...props} />
      </dd>
    </div>
  );
}

function Decorated({ reading, text, secrets }: TextProps): ReactNode {
  const { stressed } = READINGS[reading];
  if (reading === "email" || text.length > MOST_DECORATED)
    return <MaskedText text={text} secrets={secrets} />;
  if (stressed) {
    return text.split(stressed).map((piece, place) =>
      place % 2 ? (
        <b key={place} className="font-bold text-accent">
          <VisibleText text={piece} />
        </b>
      ) : (
        <MaskedText key={place} text={piece} secrets={secrets} />
      ),
    );
  }
  return text.split(/(?<=\n)/).map((line, place) => (
    <span
      key={place}
      data-line={place + 1}
      className="relative block pl-10 before:absolute before:left-0 before:w-7 before:text-right before:whitespace-nowrap before:text-muted before:content-[attr(data-line)]"
    >
      <MaskedText text={line} secrets={secrets} />
    </span>
  ));
}

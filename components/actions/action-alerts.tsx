import { ShieldAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { placeholdersAfter } from "@/sdk/src/core/shield/placeholders.ts";
import type { Mark } from "./secrets.ts";

const ALERT_TONES = { info: "neutral", warning: "warn", error: "bad" } as const;
const MOST_PLACES = 5;

const SOURCES = {
  console: undefined,
  agent:
    "Reported by the agent. It was decided in the agent's own process, so the console can't vouch for it.",
  import: "Imported from a file, so the console can't vouch for it.",
};

function Places({ marks }: { marks: Mark[] }): ReactNode {
  const places = [...new Set(marks.map(({ path }) => path.join(".")))];
  return (
    <VisibleText
      text={places.slice(0, MOST_PLACES).join(", ") + (places.length > MOST_PLACES ? " and more" : "")}
    />
  );
}

export function ActionAlerts({ receipt }: { receipt: Receipt }): ReactNode {
  const { alerts, secrets, source, args } = receipt;
  const placeholders = placeholdersAfter(receipt.placeholders, args);
  const unexpected = secrets.filter(({ expected }) => !expected);
  return (
    <>
      {placeholders.length > 0 && (
        <Notice tone="warn" icon={TriangleAlert}>
          The agent sent a placeholder as literal text in <Places marks={placeholders} />. No value is behind
          it, so the call may overwrite a real one.
        </Notice>
      )}
      {unexpected.length > 0 && (
        <Notice tone="bad" icon={ShieldAlert}>
          A secret turned up where none is expected: <Places marks={unexpected} />. It is masked here, but the
          skill gets the real value.
        </Notice>
      )}
      {alerts.map(({ level, message }, place) => (
        <Notice key={place} tone={ALERT_TONES[level]}>
          <VisibleText text={message} />
        </Notice>
      ))}
      {SOURCES[source] && <Notice>{SOURCES[source]}</Notice>}
    </>
  );
}

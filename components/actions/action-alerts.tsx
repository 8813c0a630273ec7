import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";

const ALERT_TONES = { info: "neutral", warning: "warn", error: "bad" } as const;
const MOST_PLACES = 5;

const SOURCES = {
  console: undefined,
  agent:
    "Reported by the agent. It was decided in the agent's own process, so the console can't vouch for it.",
  import: "Imported from a file, so the console can't vouch for it.",
};

export function ActionAlerts({ receipt: { alerts, secrets, source } }: { receipt: Receipt }): ReactNode {
  const places = [...new Set(secrets.filter(({ expected }) => !expected).map(({ path }) => path.join(".")))];
  return (
    <>
      {places.length > 0 && (
        <Notice tone="bad" icon={ShieldAlert}>
          A secret turned up where none is expected:{" "}
          <VisibleText text={places.slice(0, MOST_PLACES).join(", ")} />
          {places.length > MOST_PLACES && " and more"}. It is masked here, but the skill gets the real value.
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

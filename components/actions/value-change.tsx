import type { ReactNode } from "react";
import type { Json } from "@/sdk/src/core/json.ts";
import { JsonValue } from "./json-value.tsx";

export function ValueChange({ from, to }: Record<"from" | "to", Json | undefined>): ReactNode {
  return (
    <div className="space-y-1">
      <Side word="From" look="bg-bad-soft" value={from} />
      <Side word="To" look="bg-good-soft" value={to} />
    </div>
  );
}

function Side({ word, look, value }: { word: string; look: string; value: Json | undefined }): ReactNode {
  return (
    <div className={`flex gap-2 rounded px-2 py-0.5 ${look}`}>
      <span className="w-9 shrink-0 text-muted">{word}</span>
      <div className="min-w-0 flex-1">
        {value === undefined ? "Not set" : <JsonValue value={value} secrets={[]} />}
      </div>
    </div>
  );
}

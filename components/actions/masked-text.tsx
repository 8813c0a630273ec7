import { Lock, ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { MaskedSecret } from "@/sdk/src/core/call.ts";
import { PLACEHOLDER, placeholder } from "@/sdk/src/core/shield/spans.ts";

const AROUND_PLACEHOLDERS = new RegExp(`(${PLACEHOLDER.source})`);

/** A placeholder is drawn as a secret only where the SDK said that it masked one. Any other stays text. */
export function MaskedText({ text, secrets }: { text: string; secrets: readonly MaskedSecret[] }): ReactNode {
  const here = secrets.filter(({ path }) => path.length === 0);
  if (here.length === 0) return <VisibleText text={text} />;
  return text.split(AROUND_PLACEHOLDERS).map((piece, place) => {
    const secret = here.find(({ kind }) => piece === placeholder("secret", kind));
    if (!secret) return <VisibleText key={place} text={piece} />;
    return (
      <Badge
        key={place}
        tone={secret.expected ? "neutral" : "bad"}
        icon={secret.expected ? Lock : ShieldAlert}
      >
        {secret.expected ? "Masked" : "Unexpected"} {secret.kind.replaceAll("_", " ")}
      </Badge>
    );
  });
}

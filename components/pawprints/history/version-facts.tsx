import type { ReactNode } from "react";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { VersionView } from "@/lib/pawprints/versions.ts";

export function VersionFacts({ version }: { version: VersionView }): ReactNode {
  const { note, restores, pushed, published_by, published_at } = version;
  const how = restores ? `Rolled back to version ${restores}` : pushed ? "Pushed" : "Published";
  return (
    <div className="wrap-anywhere">
      {note && <VisibleText text={note} />}
      <p className="text-xs leading-5 text-muted">
        {how} by {published_by}, <Time at={published_at} />
      </p>
    </div>
  );
}

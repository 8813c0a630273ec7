import type { ReactNode } from "react";
import { SelectField } from "@/components/ui/field.tsx";
import { lengthOf } from "@/components/ui/quantities.ts";

const HOUR_SECONDS = 60 * 60;

/** How long an old key or secret lasts beside the new one. The form gets it as `overlap`, in seconds. */
export function OverlapField({
  hours,
  ...labels
}: {
  label: string;
  hint?: string;
  hours: number[];
}): ReactNode {
  return (
    <SelectField {...labels} name="overlap" defaultValue={24 * HOUR_SECONDS}>
      <option value={0}>At once</option>
      {hours.map((count) => (
        <option key={count} value={count * HOUR_SECONDS}>
          In {lengthOf(count * HOUR_SECONDS * 1_000)}
        </option>
      ))}
    </SelectField>
  );
}

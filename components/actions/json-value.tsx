import clsx from "clsx";
import type { ReactNode } from "react";
import { visibleJson } from "@/lib/platform/hidden-characters.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import { isPlaceholder } from "@/sdk/src/core/shield/spans.ts";
import { MaskedText } from "./masked-text.tsx";
import { secretsIn, type Mark } from "./secrets.ts";

/** Past these, a value is easier to read, and far quicker to draw, as JSON. */
const MOST_FIELDS = 500;
const MOST_LEVELS = 4;

const LIKE_ANOTHER_TYPE = /^\s*(-?[\d.]+(e[+-]?\d+)?|true|false|null)\s*$/i;

interface ValueProps {
  value: Json;
  secrets: readonly Mark[];
  level?: number;
}

function countFields(value: Json): number {
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce<number>((count, inner) => count + 1 + countFields(inner), 0);
}

export function RawJson({ value }: { value: Json }): ReactNode {
  return <pre className="text-xs leading-5 break-all whitespace-pre-wrap">{visibleJson(value)}</pre>;
}

/** All of a value, whatever its size. Text is in quotes, so that it never passes for a number. */
export function JsonValue({ value, secrets, level = 1 }: ValueProps): ReactNode {
  if (typeof value === "string") return <TextValue text={value} secrets={secrets} />;
  const count = countFields(value);
  if (count === 0 || value === null) {
    return <code className="font-medium text-accent">{JSON.stringify(value)}</code>;
  }
  if (count > MOST_FIELDS || level > MOST_LEVELS) return <RawJson value={value} />;
  const isList = Array.isArray(value);
  return (
    <dl className="space-y-1 border-l pl-2.5">
      {Object.entries(value).map(([name, inner], place) => {
        const inside = secretsIn(secrets, isList ? place : name);
        return (
          <div key={place} className="flex flex-wrap gap-x-3">
            <dt className="min-w-0 text-muted">
              <FieldName name={name} secrets={inside} />
            </dt>
            <dd className={clsx("min-w-0 grow", inner instanceof Object ? "basis-full" : "basis-20")}>
              <JsonValue value={inner} secrets={inside} level={level + 1} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

export function FieldName({ name, secrets }: { name: string; secrets: readonly Mark[] }): ReactNode {
  return <MaskedText text={name !== "" && name === name.trim() ? name : `"${name}"`} secrets={secrets} />;
}

export function hasFewFields(value: Json): boolean {
  return Object.keys(value ?? {}).length <= MOST_FIELDS;
}

function TextValue({ text, secrets }: { text: string; secrets: readonly Mark[] }): ReactNode {
  // A named field is masked whole, whatever its type was.
  if (
    isPlaceholder(text) &&
    secrets.some((mark) => "expected" in mark && mark.expected && mark.path.length === 0)
  ) {
    return <MaskedText text={text} secrets={secrets} />;
  }
  return (
    // Clipped, so that stacked accents can't draw over the neighbouring fields.
    <span className="block overflow-clip font-mono whitespace-break-spaces">
      <span className="text-muted select-none">"</span>
      <MaskedText text={text} secrets={secrets} />
      <span className="text-muted select-none">"</span>
      {text.length < 40 && LIKE_ANOTHER_TYPE.test(text) && (
        <span className="ml-2 font-sans text-xs text-muted select-none">text</span>
      )}
    </span>
  );
}

import { fieldsOf, type FieldReader } from "@/components/ui/form.tsx";
import { messageOf } from "@/sdk/src/core/refusal.ts";

/** Undefined for an empty field. */
export function jsonIn(label: string, text: string): unknown {
  try {
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch (error) {
    throw new Error(`${label} is not valid JSON: ${messageOf(error)}`, { cause: error });
  }
}

export function jsonText(value: unknown): string {
  return value === undefined ? "" : JSON.stringify(value, null, 2);
}

/** Lines of a name, the `separator` and a value. */
export function pairsIn(label: string, text: string, separator: string): Record<string, string> | undefined {
  const pairs = text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => {
      const at = line.indexOf(separator.trim());
      if (at < 1) throw new Error(`Under ${label}, write each line as name${separator}value.`);
      return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
    });
  if (new Set(pairs.map(([name]) => name)).size < pairs.length)
    throw new Error(`Under ${label}, a name comes twice.`);
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

export function pairsText(pairs: Record<string, string> | undefined, separator: string): string {
  return Object.entries(pairs ?? {})
    .map((pair) => pair.join(separator))
    .join("\n");
}

/** Reads the form inside an element as it stands, without sending it. */
export function fieldsWithin(element: HTMLElement | null): FieldReader {
  const form = element?.querySelector("form") ?? undefined;
  if (form && !form.reportValidity()) throw new Error("Fill in the fields above first.");
  return fieldsOf(form);
}

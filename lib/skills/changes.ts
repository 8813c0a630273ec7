import { canonicalJson, isJsonObject, type Json } from "@/sdk/src/core/json.ts";
import type { SkillDetail } from "./views.ts";

/** The innermost fields that differ. A list counts as one value. */
export function changesBetween(
  before: Json | undefined,
  after: Json | undefined,
  path: string[] = [],
): SkillDetail["changes"] {
  if (!isJsonObject(before) || !isJsonObject(after)) {
    const isSame =
      canonicalJson(before) === canonicalJson(after) && (before === undefined) === (after === undefined);
    return isSame ? [] : [{ path: path.join("."), before, after }];
  }
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((key) =>
    changesBetween(was.get(key), is.get(key), [...path, key]),
  );
}

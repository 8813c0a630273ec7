import { isRefusal } from "@/sdk/src/core/refusal.ts";
import type { ImportResult } from "../views.ts";

export interface ImportItem {
  /** What to call it if it is skipped. */
  label: string;
  add(): Promise<ImportResult["added"][number]>;
}

/** One that is refused doesn't stop the others. */
export async function addEach(items: readonly ImportItem[]): Promise<ImportResult> {
  const result: ImportResult = { added: [], skipped: [] };
  for (const { label, add } of items) {
    try {
      result.added.push(await add());
    } catch (error) {
      if (!isRefusal(error)) throw error;
      result.skipped.push({ name: label, reason: error.message });
    }
    // Live decisions go on between them.
    await new Promise(setImmediate);
  }
  return result;
}

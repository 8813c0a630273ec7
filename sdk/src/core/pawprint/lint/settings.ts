import { levelOfName } from "../../classify/verbs.ts";
import { isJsonObject, type Json } from "../../json.ts";
import { reviewsWrites } from "../../policy/protection.ts";
import type { Rulebook } from "../../policy/rulebook.ts";
import type { Asset, Pawprint } from "../pawprint.ts";
import { warning, type LintWarning } from "./warning.ts";

/** Settings that promise more than they do. */
export function* lintSettings({ pawprint }: Rulebook): Generator<LintWarning> {
  for (const setting of pawprint.inert) {
    yield warning("no_effect", setting, `"${setting.text}" has no effect in Pawly.`);
  }

  for (const asset of pawprint.protection.assets) {
    const why = whyInert(asset, pawprint);
    if (why)
      yield warning(
        "no_effect",
        pawprint.protection.at ?? { line: 1, column: 1 },
        `The asset "${asset}" ${why}.`,
      );
  }

  for (const budget of pawprint.budgets) {
    if (!budget.hard || budget.enforcement?.toLowerCase() === "hard") continue;
    yield warning(
      "near_miss",
      budget,
      `The enforcement "${budget.enforcement}" is read as "hard".`,
      'Write "hard", or "warn" to only warn.',
    );
  }

  for (const capability of pawprint.capabilities) {
    const { name, input, readOnly } = capability;
    if (readOnly && levelOfName(name) === "destructive") {
      const message = `"${name}" is declared read_only, but its name says that it may destroy something.`;
      yield warning("suspect_read_only", capability, message, "Remove read_only unless it changes nothing.");
    }
    if (hasFormat(input)) {
      const message = `"format" in the input schema of "${name}" describes a value but doesn't check it.`;
      yield warning("no_effect", capability, message, 'Add a "pattern" to check it.');
    }
  }
}

function whyInert(asset: Asset, pawprint: Pawprint): string | undefined {
  if (asset === "customer_data") {
    return pawprint.protection.level === "open" ? "has no effect at the level open" : undefined;
  }
  if (asset !== "external_write") return "has no effect in Pawly";
  if (reviewsWrites(pawprint)) return undefined;
  return "sends writes to review only when the level is protected or confidential, or handling is cautious or strict";
}

function hasFormat(schema: Json | undefined): boolean {
  if (Array.isArray(schema)) return schema.some(hasFormat);
  if (!isJsonObject(schema)) return false;
  return (typeof schema.format === "string" && !schema.pattern) || Object.values(schema).some(hasFormat);
}

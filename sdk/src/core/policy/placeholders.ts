import type { LiteralPlaceholder } from "../call.ts";
import type { Reason } from "./decision.ts";
import { formatPath } from "./paths.ts";

export const PLACEHOLDER_IN_ARGUMENTS = "placeholder_in_arguments";

const MOST_NAMED = 3;

function listed(items: string[]): string {
  return items.slice(0, MOST_NAMED).join(", ") + (items.length > MOST_NAMED ? " and more" : "");
}

/** No Pawprint can waive this reason: the call would write the placeholder over the value that it stands for. */
export function placeholderReason(literals: readonly LiteralPlaceholder[]): Reason {
  const fields = [...new Set(literals.map(({ path }) => formatPath(path)))].sort();
  const texts = [...new Set(literals.map(({ text }) => text))];
  return {
    code: PLACEHOLDER_IN_ARGUMENTS,
    effect: "require_approval",
    message:
      `There is a literal placeholder in ${listed(fields)}: ${listed(texts)}. Pawly never puts the hidden ` +
      "value back, so this text could overwrite it. To keep the value, make a call without the placeholder, " +
      "such as an edit of only the parts that change, or ask the user to make the change.",
    key: `placeholder:${fields.join()}`,
  };
}

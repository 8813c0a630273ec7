import { isJsonObject } from "../../core/json.ts";
import { nameKey } from "../../core/policy/names.ts";
import type { ReviewAnswer, ReviewRequest } from "./reviewer.ts";

/** What other tools call an edit. Passing over one would run the very arguments that the reviewer changed. */
const MISPLACED_EDIT = /^(arg|action$|input$|changes$|edit|modified|updated)/i;

/** Checks what a user's code or service answered. It throws, which blocks the call, unless the answer is clear. */
export function readAnswer(given: unknown, request: ReviewRequest): ReviewAnswer {
  if (!isJsonObject(given) || typeof given.approved !== "boolean") {
    throw new TypeError("it must be an object with `approved: true` or `false`.");
  }
  const { approved, action_id, capability, args } = given;
  if (action_id !== undefined && action_id !== request.action_id)
    throw new Error("it is about another action.");
  if (approved) {
    if (capability !== undefined && nameKey(String(capability)) !== nameKey(request.capability)) {
      throw new Error("a reviewer can change the arguments, but not the capability.");
    }
    const [misplaced] = Object.keys(given).filter(
      (key) => key !== "args" && MISPLACED_EDIT.test(key) && isJsonObject(given[key]),
    );
    if (misplaced) throw new Error(`an edit belongs in \`args\`, not in \`${misplaced}\`.`);
  }
  return { approved, args, note: given.note, reviewer: given.reviewer } as ReviewAnswer;
}

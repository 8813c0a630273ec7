import { lazy } from "./memo.ts";

/** Control, format, unassigned and blank-looking characters, and marks piled high enough to cover a line. */
const unseenPattern = lazy(() => /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|[^\S ]|(?<=\p{M}{4})\p{M}/gu);

/**
 * One line of text that a terminal can only print. What it would obey or hide is written as `\u001b`, which is
 * JSON's own escape, so a line of JSON keeps its value.
 */
export function visible(text: string): string {
  return text.replace(unseenPattern(), (character) => character.split("").map(escapeUnit).join(""));
}

export function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

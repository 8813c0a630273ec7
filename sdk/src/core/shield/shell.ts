// What may be hidden from a reviewer, given that any text may be a command. Quotes are no protection,
// since `eval` and `ssh` take them off: only characters that are inert outside quotes count as literal.
import { eachMatch, textBefore } from "./spans.ts";

// Ends at an operator, a quote, an expansion or a placeholder. A `$` inside a password is common and stays.
const LITERAL_END = /[\s\0;&|<>(){}`'"\\]|\$(?:[({['"@*]|[A-Z_]{2})|\[(?:secret|personal):/g;
const VARIABLE = /^(?:\$[A-Za-z_]|%\w+%$)/;
const PATH = /^(?:~|\.{1,2}\/|\/[a-z0-9._*-]*(?:\/|$))/;
const RANDOM_BASE64 = /^(?=(?:[^A-Z]*[A-Z]){6})[A-Za-z0-9+/=]{32,}$/;
const HAS_SUBSTANCE = /[A-Za-z0-9\u00c0-\u1fff\u3040-\ud7a3]/;
const PROGRAM_NAME = /^[a-z][a-z_./-]*\d{0,2}(?:\.[a-z]{1,4})?$/;

const RUNNER = String.raw`(?:sudo|doas|env|exec|eval|xargs|nohup|time|nice|command|watch|then|do|else|(?:ba|z|da)?sh|(?:ssh|timeout)[ \t]+[^\s-]\S*)`;
const ASSIGNMENT = String.raw`\w+=(?:[^\s"']|"[^"]*"|'[^']*')*`;
const BEFORE_A_PROGRAM = new RegExp(
  String.raw`^\s*(?:(?:${RUNNER}|${ASSIGNMENT})[ \t]+(?:-\S*[ \t]+)*)*["']?$`,
);
const COMMAND_SEPARATOR = /[;&|\n(`]/;
const VARIABLE_USE = /\$\{?(\w+)/g;
const LOOK_BACK = 120;

/** Where the shell word that starts at `start` stops being plain characters. */
export function literalEnd(text: string, start: number): number {
  LITERAL_END.lastIndex = start;
  return LITERAL_END.exec(text)?.index ?? text.length;
}

/** A path, a variable or a wildcard points at something, which the reviewer needs to see. */
export function isReference(word: string): boolean {
  return VARIABLE.test(word) || (PATH.test(word) && !RANDOM_BASE64.test(word)) || !HAS_SUBSTANCE.test(word);
}

export function mayBeProgram(word: string): boolean {
  return word.length <= LOOK_BACK && PROGRAM_NAME.test(word);
}

/** Whether a shell would take the word at this position for the program to run. */
export function isCommandPosition(text: string, position: number): boolean {
  const command = textBefore(text, position, LOOK_BACK).split(COMMAND_SEPARATOR).at(-1) ?? "";
  return BEFORE_A_PROGRAM.test(command);
}

/** The variables that the text runs: `TOKEN` in `TOKEN=reboot; $TOKEN`. */
export function executedVariables(text: string): Set<string> {
  const names = new Set<string>();
  eachMatch(VARIABLE_USE, text, ({ 1: name = "", index }) => {
    if (!names.has(name) && isCommandPosition(text, index)) names.add(name);
  });
  return names;
}

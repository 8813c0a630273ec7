import { wordSet } from "../../text/memo.ts";
import { UNKNOWN } from "../places.ts";
import { PRINTS_SECRET, SECRET_VARIABLE } from "../tables/places.ts";
import { COMMAND_VARIABLE, HARMLESS_VARIABLE, LOADING_VARIABLE, SETS_VARIABLES } from "../tables/wrappers.ts";
import type { Site } from "./site.ts";

export const setsVariables = wordSet(SETS_VARIABLES);

const CHANGES = "It sets a variable that may change what a program does.";
const LONGEST_LINE = 500;
const PRINTS = /^(?:echo|printf|cat|head|tail)$/;
/** Not `${KEY:+set}`, which only says whether there is one. */
const VARIABLE = /\$\{?(\w+)\b(?!:?\+)/g;

/** Some variables hold a command for a program to run, or change which code it loads. */
export function judgeVariable(name: string, value: string, site: Site, isExported: boolean): void {
  if (COMMAND_VARIABLE.test(name)) site.script(value, site);
  else if (isExported ? !HARMLESS_VARIABLE.test(name) : LOADING_VARIABLE.test(name))
    site.report.raise("cautious", CHANGES);
}

/** For the built-in commands that take a variable's name as a word, or as the value of a reference. */
export function judgeSetting([program = "", ...words]: string[], site: Site): void {
  if (!setsVariables().has(program) || (program === "printf" && words[0] !== "-v")) return;
  const names = words.flatMap((word) => word.split("=", words.includes("-n") ? 2 : 1));
  if (names.some((name) => LOADING_VARIABLE.test(name) || name === UNKNOWN))
    site.report.raise("cautious", CHANGES);
}

/** Whether a command prints a secret from the environment or from a store. `text` is the command as written. */
export function printsSecret(words: string[], text: string, { filter }: Site): boolean {
  const [program = "", ...rest] = words;
  const isSecret = (name: string): boolean => SECRET_VARIABLE.test(name);
  if (PRINTS.test(program))
    return [...text.matchAll(VARIABLE)].some(([, name = ""]) => /[A-Z]/.test(name) && isSecret(name));
  if (program !== "env" && program !== "printenv")
    return PRINTS_SECRET.test(words.join(" ").slice(0, LONGEST_LINE));
  if (rest.length > 0) return program === "printenv" && rest.some(isSecret);
  return filter === undefined || filter.split(/\W/).some((word) => isSecret(word) || /^\w*v$/.test(word));
}

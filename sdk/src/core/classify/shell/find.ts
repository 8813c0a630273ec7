import { UNKNOWN } from "../places.ts";
import { readArguments, type Arguments } from "./arguments.ts";
import { reportPath } from "./files.ts";
import type { Site } from "./site.ts";

const RUNS = /^(?:-(?:exec|ok)(?:dir)?)$/;
const FD_RUNS = /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?(?:=.*)?)$/;
const MOST_ROOTS = 8;

/** For `find` and `fd`: reports their paths, and gives the commands that they run on what they find. */
export function foundCommands(program: string, { words }: Arguments, site: Site): string[][] | undefined {
  if (program === "fd" || program === "fdfind") {
    const start = words.findIndex((word) => FD_RUNS.test(word));
    const command = [...(words[start]?.split("=").slice(1) ?? []), ...words.slice(start + 1)].map((word) =>
      word.replace(/\{[/.]*\}/g, UNKNOWN),
    );
    return start < 0 ? undefined : [[...command, UNKNOWN]];
  }
  if (program !== "find" && program !== "gfind") return undefined;

  const { roots, tests, commands, matches } = readFind(words);
  const isAction = (word: string, index: number): boolean =>
    index > 0 && word === UNKNOWN && !tests[index - 1]?.startsWith("-");
  if (tests.some(isAction)) site.report.raise("cautious", "find is given a word that can't be seen.");
  for (const root of roots) reportPath(root, "list", site);
  if (tests.includes("-delete")) for (const path of matches) reportPath(path, "delete", site);
  for (const [index, word] of tests.entries())
    if (/^-f(?:print[f0]?|ls)$/.test(word)) reportPath(tests[index + 1] ?? "", "write", site);
  return commands.flatMap((each) =>
    matches.map((path) => each.map((word) => word.replaceAll("{}", () => path))),
  );
}

/** The paths that a command prints, one to a line, where that can be told. */
export function pathsListed([program = "", ...words]: string[], { listed }: Site): string[] | undefined {
  if (program === "find") {
    const { tests, commands, matches } = readFind(words);
    return commands.length === 0 && !tests.some((word) => /^-(?:printf|ls)$/.test(word))
      ? matches
      : undefined;
  }
  if (!/^(?:grep|rg|sort|head|tail)$/.test(program)) return undefined;
  const { flags, operands } = readArguments(program, words);
  const searches = program === "grep" || program === "rg";
  const files = operands.slice(searches && !flags.includes("-e") ? 1 : 0);
  if (files.length === 0) return flags.every((flag) => /^-[viEFuz\d]$/.test(flag)) ? listed : undefined;
  return searches && flags.includes("-l") ? files.flatMap((file) => [file, `${file}/**/*`]) : undefined;
}

function readFind(
  words: string[],
): Record<"roots" | "tests" | "matches", string[]> & { commands: string[][] } {
  const rest = words.slice(
    Math.max(
      0,
      words.findIndex((word) => !/^-(?:[HLPEXdsx]|O\d)$/.test(word)),
    ),
  );
  const end = rest.findIndex((word) => /^[-(!]/.test(word));
  const roots = end === 0 || rest.length === 0 ? ["."] : rest.slice(0, end < 0 ? undefined : end);
  const commands: string[][] = [];
  const tests: string[] = [];
  let command: string[] | undefined;
  for (const word of rest) {
    if (command && (word === ";" || (word === "+" && command.at(-1) === "{}"))) command = undefined;
    else if (command) command.push(word);
    else if (tests.push(word) && RUNS.test(word)) commands.push((command = []));
  }

  // One plain test of the name, ahead of the action, narrows what is found.
  const nameAt = tests.findIndex((word) => /^-i?name$/.test(word));
  const widens = (word: string, index: number): boolean =>
    /^(?:-or?|,)$/.test(word) || (index < nameAt && (/^(?:!|-not|-delete)$/.test(word) || RUNS.test(word)));
  const name = nameAt < 0 || tests.some(widens) ? "*" : tests[nameAt + 1];
  const mayLeave = words.includes("-L") || words.includes("-follow") || roots.length > MOST_ROOTS;
  const matches = mayLeave ? [UNKNOWN] : roots.map((root) => `${root}/**/${name}`);
  return { roots, tests, commands, matches };
}

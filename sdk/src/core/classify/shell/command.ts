import { UNKNOWN } from "../places.ts";
import { WRAPPERS } from "../tables/wrappers.ts";
import type { RiskLevel } from "../verbs.ts";
import { everySpelling, readArguments, valuesOf, type Arguments } from "./arguments.ts";
import { reportFiles } from "./files.ts";
import { foundCommands } from "./find.ts";
import { hasActingFlag, levelOfUnknown } from "./guess.ts";
import { judgeGivenText } from "./interpreters.ts";
import { levelByRules, programNamed } from "./rules.ts";
import type { Site } from "./site.ts";
import { AT_START, homeAlone, moveTo, NOTHING_KNOWN, type State } from "./state.ts";
import { tableOf } from "./table.ts";
import { judgeVariable, setsVariables } from "./variables.ts";

const wrapperNamed = tableOf(WRAPPERS, (entry) => {
  const [skips, ...traits] = entry.split(" ");
  const flagsOf = (name: string): string[] =>
    traits
      .find((trait) => trait.startsWith(`${name}=`))
      ?.slice(name.length + 1)
      .split("|") ?? [];
  return {
    skips: Number(skips),
    traits,
    chdir: flagsOf("chdir"),
    acts: flagsOf("acts"),
    unless: flagsOf("unless"),
    replace: flagsOf("replace"),
  };
});

const LONGEST_NAME = 255;
const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;
const VERDICTS: Record<RiskLevel, string> = {
  safe: "only reads here",
  cautious: "may change something",
  destructive: "deletes, discards or stops something",
};

/** `/usr/bin/Python3.12` is `python3`, and `mkfs.ext4` is `mkfs`. */
function programOf(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase();
  if (programNamed(name) || name.length > LONGEST_NAME) return name;
  const stem = name.replace(
    /\.(?:exe|cmd|com)$|(?<=^(?:mkfs|fsck|newfs|mount))[._].*|(?<=.)@.*|(?<=\d)(?:\.\d+)+$/,
    "",
  );
  return programNamed(stem) ? stem : name;
}

/** Judges one command and whatever it runs. Gives the shell's state if the command was one that runs in it. */
export function judgeCommand([first = "", ...words]: string[], site: Site): State | undefined {
  const { report } = site;
  site.budget.spend(words.length, site.via.length);
  const program = programOf(first);
  if (/[\ufffd*?]|\[./.test(program) || program === "") return void report.unseen();
  if (site.functions.includes(first)) report.unseen("A function calls itself.");
  if (first.includes("/") && !SYSTEM_FOLDER.test(first)) {
    report.raise("cautious", "It runs a program from outside the system's folders.");
  }
  if (program === "eval") return site.script(words.join(" "), { ...site, via: [...site.via, program] });

  const given = readArguments(program, words);
  const inner = { ...site, via: [...site.via, program] };
  const wrapped = unwrap(program, given, inner);
  if (wrapped) return wrapped.state;

  const here = program === "git" ? inFolders(valuesOf(given, ["-C", "--work-tree"]), site) : site;
  const found = foundCommands(program, given, inner);
  for (const command of found ?? []) judgeCommand(command, inner);
  const module = /^(?:python|pypy|py)\d?$/.test(program) ? words.indexOf("-m") : -1;
  if (module >= 0 && words.slice(0, module).every((word) => /^-[^c]*$/.test(word))) {
    if (words[module + 1] !== "pip") report.raise("cautious", "It runs a module, which may be a local file.");
    return void judgeCommand(words.slice(module + 1), inner);
  }

  const known = programNamed(program);
  const textLevel = judgeGivenText(program, given, inner);
  if (textLevel === "unwrapped") return undefined;
  const plain = textLevel ?? (known ? levelByRules(known, given) : levelOfUnknown(program, given));
  const hasBody = /^(?:https?|xh)$/.test(program) && site.input !== undefined;
  const level = plain === "safe" && (hasBody || hasActingFlag(given)) ? "cautious" : plain;
  const named = (known?.hasSubcommands ?? true) ? (given.operands[0] ?? "") : "";
  const subcommand = /^[a-z][\w:-]*$/i.test(named) ? named : "";
  report.command(
    { program, subcommand, flags: everySpelling(program, subcommand, given), via: site.via, level },
    `${known ? program : "An unknown program"} ${VERDICTS[level]}.`,
  );
  if (!found) reportFiles(program, given, level, here);
  if (level !== "safe" && !site.isRemote) report.runsIn(here.state.folders);
  return undefined;
}

function inFolders(folders: string[], site: Site): Site {
  const enter = (state: State, folder: string): State =>
    moveTo(state, site.report.places.enter(folder, state.folders));
  return folders.length === 0 ? site : { ...site, state: folders.reduce(enter, site.state) };
}

/** Judges the command inside a wrapper such as `sudo` or `docker exec`. Undefined when there is none. */
function unwrap(program: string, all: Arguments, outer: Site): { state?: State } | undefined {
  const [first, second] = all.operands;
  const keys = [program, `${program}.${first}`, `${program}.${first}.${second}`];
  const depth = keys.findLastIndex((key) => wrapperNamed(key));
  const key = keys[depth] ?? "";
  const wrapper = wrapperNamed(key);
  if (!wrapper) return undefined;
  const has = (trait: string): boolean => wrapper.traits.includes(trait);
  const afterName = depth === 0 ? all.words : readArguments(program, all.words, depth - 1).rest.slice(1);
  const given = readArguments(key, afterName, wrapper.skips);
  if (given.flags.some((flag) => wrapper.unless.includes(flag))) return undefined;

  let words =
    has("dashes") && afterName.includes("--") ? afterName.slice(afterName.indexOf("--") + 1) : given.rest;
  const start = words.findIndex((word) => has("joins") || !/^\w+=|^-$/.test(word));
  if (start < 0) return undefined;
  for (const word of words.slice(0, start))
    judgeVariable(word.split("=", 1)[0] ?? "", word.slice(word.indexOf("=") + 1), outer, true);
  words = words.slice(start);
  if (has("appends")) {
    const marks = ["{}", ...valuesOf(given, wrapper.replace).filter(Boolean)];
    const readsInput =
      !has("joins") && !given.flags.some((flag) => /^(?:-[ad]|--arg-file|--delim)/.test(flag));
    const paths = (readsInput && outer.listed) || [UNKNOWN];
    const path = (paths.length === 1 && paths[0]) || UNKNOWN;
    const filled = words.map((word) => marks.reduce((text, mark) => text.replaceAll(mark, () => path), word));
    words = filled.some((word, index) => word !== words[index]) ? filled : [...words, ...paths];
  }

  let site = inFolders(valuesOf(given, wrapper.chdir), outer);
  if (has("remote")) site = { ...site, isRemote: true, state: { folders: [""], variables: AT_START } };
  if (has("changes") || hasActingFlag(given) || given.flags.some((flag) => wrapper.acts.includes(flag)))
    site.report.raise("cautious", `${program} may change something.`);
  judgeGivenText(key, given, site, true);
  reportFiles(key, { ...given, operands: [] }, "cautious", outer);
  // The `--` may as well belong to the wrapped command.
  if (has("dashes") && given.rest.includes("--")) judgeCommand(given.rest, site);
  if (has("joins")) return (site.script(words.join(" "), site), {});
  const state = judgeCommand(words, site);
  return has("here") ? { state: state ?? stateAfter(words, site) } : {};
}

/** What a built-in command leaves of the shell's folder and variables. */
export function stateAfter([program = "", ...words]: string[], site: Site): State {
  const { state } = site;
  if (program === "cd" || program === "pushd") {
    const home = program === "cd" ? state.variables.get("HOME") : undefined;
    const folder = words.find((word) => !/^-[LPe@-]$/.test(word)) ?? home ?? UNKNOWN;
    return inFolders([/^[-+]/.test(folder) ? UNKNOWN : folder], site).state;
  }
  if (program === "popd") return { ...state, folders: NOTHING_KNOWN.folders };
  // A plain `export A=b` has been followed already.
  const isFollowed =
    program === "printf" ? words[0] !== "-v" : words.every((word) => /^\w+=/.test(word)) && program !== "let";
  if (!setsVariables().has(program) || isFollowed) return state;
  const keepsHome = !words.some((word) => word.includes("HOME"));
  return { ...state, variables: keepsHome ? homeAlone(state) : NOTHING_KNOWN.variables };
}

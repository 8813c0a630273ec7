import { UNKNOWN, type Access } from "../places.ts";
import { FILES } from "../tables/files.ts";
import type { RiskLevel } from "../verbs.ts";
import type { Arguments } from "./arguments.ts";
import type { Site } from "./site.ts";
import { tableOf } from "./table.ts";

type Use = Access | "list";

const filesOf = tableOf(FILES, (entry) => {
  const [mode = "", ...flags] = entry.split(" ");
  return { mode, byFlag: new Map(flags.map((each) => each.split("=") as [string, Use | "none"])) };
});

const LOOKS_LIKE_PATH = /^[.~]|\/|\.\w{1,8}$|^id_/;
/** `host:file`, or git's `revision:file`. */
const REMOTE = /^[\w@.-]{2,}:/;
const PATCHED = /^(?:---|\+\+\+) (?:[ab]\/)?(\S+)/gm;
/** These change what a later, harmless-looking git command does. */
const ACTING_SETTING =
  /^(?:alias\.|include|core\.(?:hookspath|fsmonitor|sshcommand)|remote\..*\.(?:push|mirror)$)/i;

export function reportPath(path: string, use: Use, { report, state, isRemote }: Site): void {
  const isElsewhere = (isRemote && !path.startsWith("/dev/")) || REMOTE.test(path);
  report.path(isElsewhere ? `${UNKNOWN}/${path.replace(REMOTE, "")}` : path, use, state.folders);
}

/** For a word that may be no path at all, or hold one: `@file`, `name=file`, `file://file`, `HEAD:file`. */
export function reportIfPath(word: string, use: Use, site: Site): void {
  const path = word.replace(/^(?:[\w.-]*=)?[@<]?(?:file:\/\/)?/, "");
  if (LOOKS_LIKE_PATH.test(path) && !/^!|[\n{]|:\/\/| .* /.test(path)) reportPath(path, use, site);
}

function reportCopy({ operands, values }: Arguments, sourceUse: Use, targetUse: Use, site: Site): void {
  const folder = values.find(([flag]) => flag === "-t" || flag === "--target-directory")?.[1];
  const sources = folder === undefined && operands.length > 1 ? operands.slice(0, -1) : operands;
  const target = folder ?? (operands.length > 1 ? operands.at(-1) : undefined) ?? ".";
  // The target may be a folder, and then the file keeps its name.
  const isFolder = folder !== undefined || sources.length > 1 || /(?:^|\/)[.~]{0,2}$/.test(target);
  if (!isFolder || targetUse === "delete") reportPath(target, targetUse, site);
  for (const source of sources) {
    reportPath(source, sourceUse, site);
    if (isFolder || !/\w\.\w+$/.test(target))
      reportPath(`${target}/${source.split("/").findLast(Boolean) ?? ""}`, "write", site);
  }
}

/** Reports the files that a command names, by what its program does with them. */
export function reportFiles(program: string, given: Arguments, level: RiskLevel, site: Site): void {
  const { flags, values } = given;
  const bySubcommand = filesOf(`${program}.${given.operands[0]}`);
  const { mode, byFlag } = bySubcommand ?? filesOf(program) ?? {};
  const operands = bySubcommand ? given.operands.slice(1) : given.operands;
  const extracts =
    program === "unzip" ||
    flags.some((flag) => /^(?:-x|--extract|--get)$/.test(flag)) ||
    /^\w*x\w*$/.test(given.words[0] ?? "");
  const isPacking = mode === "archive" && !extracts;
  const otherwise = level === "safe" ? "read" : "unknown";
  const each = (paths: string[], use: Use): void => paths.forEach((path) => reportPath(path, use, site));

  for (const [flag, value] of values) {
    const use = isPacking && byFlag?.get(flag) === "write" ? "unknown" : byFlag?.get(flag);
    // A lone slash is a delimiter, as in `cut -d/`.
    if (use === undefined && mode !== "none" && value !== "/") reportIfPath(value, otherwise, site);
    else if (use && use !== "none") reportPath(value, use, site);
  }
  const namesTarget = values.some(([flag]) => byFlag?.get(flag) === "write" && flag !== "-f");
  if (mode === "archive" && extracts && level !== "safe" && !namesTarget) reportPath(".", "write", site);
  switch (mode) {
    case "none":
      return;
    case "read":
    case "list":
      return each(operands, mode);
    case "write":
    case "delete":
      return each(operands, level === "safe" ? "read" : mode);
    case "script": {
      const hasScript = flags.some((flag) => /^(?:-[ef]|--(?:regexp|expression|file|files))$/.test(flag));
      return each(operands.slice(hasScript ? 0 : 1), level === "safe" ? "read" : "write");
    }
    case "mode":
      return each(operands.slice(flags.length > 0 && operands.length === 1 ? 0 : 1), "write");
    case "copy":
    case "move":
    case "link": {
      const source =
        mode === "link"
          ? "write"
          : mode === "move" || flags.includes("--remove-source-files")
            ? "delete"
            : "read";
      if (level === "safe") return each(operands, "list");
      return reportCopy({ ...given, operands }, source, level === "destructive" ? "delete" : "write", site);
    }
    case "patch": {
      const patched = [...(site.input ?? "").matchAll(PATCHED)].map(([, path = ""]) => path);
      each(patched, level === "safe" ? "read" : "write");
      return each(operands, program === "patch" ? "write" : "read");
    }
    case "packages":
      for (const word of operands) {
        if (/^[.~/]/.test(word)) reportPath(word, "unknown", site);
        else reportPath(`node_modules/${word.replace(/(?<=.)@.*/, "")}`, "unknown", site);
      }
      return;
    case "settings":
      if (level !== "safe" && operands.some((word) => ACTING_SETTING.test(word)))
        reportPath(".git/config", "write", site);
      return;
    case "named":
      for (const [, name, path = ""] of operands.map((word) => /^(if|of)=(.*)/.exec(word) ?? []))
        if (name) reportPath(path, name === "if" ? "read" : "write", site);
      return;
    default:
      for (const word of operands) reportIfPath(word, otherwise, site);
  }
}

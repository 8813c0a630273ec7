// Programs that are given text to run: shell, SQL, or code in another language.
import { UNKNOWN } from "../places.ts";
import { judgeSql } from "../sql.ts";
import { COMMAND_SETTING, DESTROYING_CODE, INTERPRETERS, PERL_LIKE } from "../tables/wrappers.ts";
import type { RiskLevel } from "../verbs.ts";
import { readArguments, valuesOf, type Arguments } from "./arguments.ts";
import { reportIfPath, reportPath } from "./files.ts";
import { levelOfAwk, levelOfSed } from "./filters.ts";
import type { Site } from "./site.ts";
import { homeAlone } from "./state.ts";
import { tableOf } from "./table.ts";

const interpreterNamed = tableOf(INTERPRETERS, (entry) => {
  const [kind = "", ...flags] = entry.split(" ");
  return { kind, flags };
});

/** A script by one of these names is whatever was piped or substituted. */
const STREAM = /^(?:-|\/dev\/(?:stdin|fd\/\d+)|\/proc\/self\/fd\/\d+)$|\ufffd[^/]*$/;
const GIT_ALIAS = /^alias\.[\w-]+=(?!!)/i;
const STRING_LITERAL = /"[^"\n]{0,300}"|'[^'\n]{0,300}'|`[^`\n]{0,300}`/g;
const HOME_IN_CODE = /home(?:dir)?\(|expanduser|\bHOME\b/;
/** What a script that edits a file takes out of it or puts in, which is data. */
const EDITED_TEXT = /(?<![\w"'])("{3}|'{3})[^]*?\1|(?<=\.replace\()(?:\s*(?:"[^"\n\\]*"|'[^'\n\\]*'),?){2}/g;

/**
 * Judges the text that a command is given to run. Gives the command's own level when the text settles it, and
 * `unwrapped` when the text's commands stand for it. `wraps` is set when its operands are a command of their own.
 */
export function judgeGivenText(
  program: string,
  given: Arguments,
  site: Site,
  wraps = false,
): RiskLevel | "unwrapped" | undefined {
  const { kind, flags = [] } = interpreterNamed(program) ?? {};
  const { operands, words } = given;
  switch (kind) {
    case "shell":
      return judgeShellProgram(program, words, site);
    case "line": {
      const start = words.findIndex((word) => flags.includes(word.toLowerCase()));
      if (words.some((word) => /^-e(?:c|nc\w*)?$/i.test(word))) return void site.report.unseen();
      return start < 0
        ? runInput(site)
        : run(
            [
              words
                .slice(start + 1)
                .join(" ")
                .replaceAll("\\", "/"),
            ],
            site,
          );
    }
    case "source":
      if (STREAM.test(operands[0] ?? "")) site.report.unseen();
      return undefined;
    case "first":
      return void run(
        operands.slice(0, 1).filter((word) => word !== "-"),
        site,
      );
    case "definitions":
      // Whatever follows an alias becomes its arguments.
      if (operands.some((word) => word.includes("=")))
        site.report.raise("cautious", "It redefines a command.");
      return void run(
        operands.flatMap((word) => /=([^]*)/.exec(word)?.[1] ?? []),
        site,
      );
    case "session":
    case "options": {
      const settings = given.values.flatMap(
        ([, value]) => COMMAND_SETTING.exec(value.replace(GIT_ALIAS, "$&!git "))?.[1] ?? [],
      );
      const texts = [...valuesOf(given, flags), ...(flags.includes("settings") ? settings : [])];
      run(texts, site);
      return kind === "session" && !wraps && texts.length === 0
        ? void runInput({ ...site, isRemote: true })
        : undefined;
    }
    case "sql": {
      const texts = [...valuesOf(given, flags), ...(flags.includes("operands") ? operands.slice(1) : [])];
      const hasFile = given.flags.some(
        (flag) => /^(?:--file|-init|--queries-file)$/.test(flag) || flags.includes(`file${flag}`),
      );
      if (hasFile) texts.push(UNKNOWN);
      if (texts.length === 0 && site.input !== undefined) texts.push(site.input);
      for (const text of texts) judgeSql(text, site.report, site.via);
      return texts.length === 0
        ? undefined
        : given.flags.some((flag) => /^(?:-[oLA]|--output|--tee)$/.test(flag))
          ? "cautious"
          : "safe";
    }
    case "sed":
    case "awk": {
      const texts = valuesOf(given, flags);
      const hasFile = given.flags.some((flag) => flag === "-f" || flag === "--file");
      // BSD's `sed -i ''` has an empty operand before the script.
      const script = texts.length > 0 || hasFile ? texts.join("\n") : (operands.find(Boolean) ?? "");
      return (kind === "sed" ? levelOfSed : levelOfAwk)(script);
    }
    case "code":
    case "filter":
      return judgeCode(program, kind, flags, given, site);
    default:
      return undefined;
  }
}

function run(texts: string[], site: Site): "unwrapped" {
  for (const text of texts) site.script(text, site);
  return "unwrapped";
}

function runInput(site: Site): "unwrapped" | undefined {
  return site.input === undefined ? undefined : run([site.input], { ...site, input: undefined });
}

function judgeShellProgram(
  program: string,
  words: string[],
  outer: Site,
): RiskLevel | "unwrapped" | undefined {
  const { flags, rest } = readArguments(
    program,
    words.map((word) => word.replace(/^\+(?=[a-zA-Z]+$)/, "-")),
    0,
  );
  const [script] = rest;
  if (flags.some((flag) => /^--(?:rcfile|init-file)$/.test(flag)))
    outer.report.raise("cautious", "It runs a script in a file.");
  // Only exported variables reach it, and which those are isn't followed.
  const site = { ...outer, state: { ...outer.state, variables: homeAlone(outer.state) } };
  if (flags.includes("-c") || flags.includes("--command")) return run([script ?? UNKNOWN], site);
  if (flags.includes("-n") && !words.some((word) => word.startsWith("+"))) return "safe";
  if (script === undefined || script === "-" || flags.includes("-s")) return runInput(site);
  if (STREAM.test(script)) return run([UNKNOWN], site);
  return undefined;
}

/** Code in another language is searched for calls that delete or start programs, and for the paths that it names. */
function judgeCode(
  program: string,
  kind: string,
  flags: string[],
  all: Arguments,
  site: Site,
): RiskLevel | undefined {
  const given = kind === "code" ? readArguments(program, all.words, 0) : all;
  const texts = valuesOf(given, flags);
  const [script] = kind === "code" ? given.rest : given.operands;
  if (texts.length === 0 && kind === "filter") texts.push(script ?? "");
  else if (texts.length === 0 && (script === undefined ? site.input !== undefined : STREAM.test(script)))
    texts.push(script === undefined || script === "-" ? (site.input ?? UNKNOWN) : UNKNOWN);
  const whole = texts.join("\n");
  const code = whole.includes(".replace(") ? whole.replace(EDITED_TEXT, "") : whole;
  const namesHome = HOME_IN_CODE.test(code);
  for (const [literal] of code.matchAll(STRING_LITERAL)) {
    const path = literal.slice(1, -1).replace(/^\$?\{[^}]*\}/, "");
    reportIfPath(path, "unknown", site);
    if (namesHome && /^\/?\.\w/.test(path)) reportPath(`~/${path}`, "unknown", site);
  }
  if (texts.some((text) => /^\s*\ufffd/.test(text))) site.report.unseen();
  const isPerlLike = PERL_LIKE.test(program);
  if (all.flags.includes("-i") && isPerlLike)
    for (const path of all.operands) reportPath(path, "write", site);
  return DESTROYING_CODE.test(code) || (isPerlLike && code.includes("`")) ? "destructive" : undefined;
}

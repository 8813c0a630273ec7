// The tables of programs. An entry is rules between semicolons, and the first that matches decides. A rule is a verdict
// and patterns between commas; with no pattern it always matches.
//
//   S, C, D   safe, cautious, destructive
//   V         by the verbs among the operands
//   N         the same, where the first operand names a service and is no verb
//   F         by the first operand alone
//   U         as for an unknown program, since an operand may name a script
//
// A pattern matches when all of its terms do, and `|` separates the choices in a term:
//
//   word      the next operand (`*` for any)      $       there are no more operands
//   ~word     any operand                         -f      a flag
//   /text/    any argument, by this expression    !term   the term doesn't match
import { UNKNOWN } from "../places.ts";
import { DEVELOPMENT } from "../tables/development.ts";
import { PLAIN } from "../tables/plain.ts";
import { SERVICES } from "../tables/services.ts";
import { SYSTEM } from "../tables/system.ts";
import type { RiskLevel } from "../verbs.ts";
import { abbreviates, type Arguments } from "./arguments.ts";
import { levelOfUnknown, levelOfVerbs, levelOfWord } from "./guess.ts";
import { tableOf } from "./table.ts";

type Test = (given: Arguments) => boolean;

export interface Program {
  rules: { verdict: string; patterns: Test[][] }[];
  hasSubcommands: boolean;
  /** Whether one of its subcommands may destroy. */
  mayDestroy: boolean;
}

const LEVELS: Record<string, RiskLevel | undefined> = { S: "safe", C: "cautious", D: "destructive" };

const SHORT_CLUSTER = /^-\w{1,4}$/;

function testOf(term: string, position: number, isLoose: boolean): Test {
  if (term.startsWith("!")) {
    const test = testOf(term.slice(1), position, !isLoose);
    return (given) => !test(given);
  }
  if (term === "$") return ({ operands }) => operands.length <= position;
  if (term === "*") return ({ operands }) => operands.length > position;
  if (term.startsWith("/")) {
    const pattern = new RegExp(term.slice(1, -1), "i");
    return ({ words }) => words.some((word) => pattern.test(word));
  }
  const choices = term.replace(/^~/, "").split("|");
  if (term.startsWith("~"))
    return ({ operands }) => operands.some((word) => choices.includes(word.toLowerCase()));
  if (!term.startsWith("-"))
    return ({ operands }) => choices.includes(operands[position]?.toLowerCase() ?? "");
  // Doubt may make a command look worse, never better: a flag may be abbreviated, and a letter part of a value.
  if (isLoose)
    return ({ flags }) => flags.some((flag) => choices.some((choice) => abbreviates(flag, choice)));
  return ({ flags, words }) =>
    choices.some(
      (flag) =>
        flags.includes(flag) &&
        (flag.length > 2 || words.some((word) => SHORT_CLUSTER.test(word) && word.includes(flag.charAt(1)))),
    );
}

function readProgram(entry: string): Program {
  const rules = entry.split("; ").map((rule) => {
    const verdict = rule.charAt(0);
    const patterns = rule
      .slice(2)
      .split(", ")
      .map((pattern) => {
        let position = 0;
        return pattern
          .split(" ")
          .filter(Boolean)
          .map((term) => testOf(term, /^[\w*]/.test(term) ? position++ : position, verdict !== "S"));
      });
    return { verdict, patterns };
  });
  const mayDestroy = /(?:^|; )(?:[VNFU]$|D (?:[^;]*, )?[a-z])/.test(entry);
  return { rules, mayDestroy, hasSubcommands: mayDestroy || /(?:\b[SC]|,) [a-z]/.test(entry) };
}

export const programNamed = tableOf(
  [PLAIN, SYSTEM, DEVELOPMENT, SERVICES].map((table) => table.trim()).join("\n"),
  readProgram,
);

export function levelByRules({ rules, mayDestroy }: Program, given: Arguments): RiskLevel {
  const { words, operands, doubtful } = given;
  if (words.length === 1 && (words[0] === "--help" || words[0] === "--version")) return "safe";
  if (mayDestroy && operands[0]?.includes(UNKNOWN) && !doubtful.has(0) && !operands[0].includes("/"))
    return "destructive";
  const rule = rules.find(({ patterns }) => patterns.some((tests) => tests.every((test) => test(given))));
  const verdict = rule?.verdict ?? "C";
  const level = LEVELS[verdict];
  if (level) return level;
  if (verdict === "F") return levelOfVerbs({ ...given, operands: operands.slice(0, 1) }, false);
  if (verdict === "U") return levelOfUnknown("", given);
  // In `docker volume $VERB`, it is the verb that can't be seen.
  if (operands[1] === UNKNOWN && !doubtful.has(1) && !levelOfWord(operands[0] ?? "")) return "destructive";
  return levelOfVerbs(given, verdict === "N");
}

import type { AndOr, Command, For, SyntaxNode } from "unbash";
import { loadUnbash } from "../../on-demand/shell-parser.cjs";
import { REPEATED_SECRET, UNKNOWN, withoutPlaceholders, type Folders } from "../places.ts";
import type { Report } from "../report.ts";
import { Budget } from "./budget.ts";
import { judgeCommand, stateAfter } from "./command.ts";
import { pathsListed } from "./find.ts";
import { redirect } from "./redirects.ts";
import type { Site } from "./site.ts";
import { assign, AT_START, either, lookUp, NOTHING_KNOWN, type State } from "./state.ts";
import { judgeSetting, judgeVariable, printsSecret } from "./variables.ts";
import { expand, wordText } from "./words.ts";

/** The shell's state if a command succeeded, and whether or not it did. */
interface After {
  success: State;
  any: State;
  /** What it printed, where that is known. */
  output?: string;
  listed?: string[];
}

const DECLARES = /^(?:export|declare|typeset|local|readonly)$/;
/** Bash runs a substitution in an array's index, or in a value shown as a prompt, even if it was quoted. */
const EVALUATED = /\w\[\\?(?:\$\(|`)|@P\}/;
const MOST_TURNS = 12;

interface Start {
  report: Report;
  folders: Folders;
  input: string | undefined;
}

export function judgeShell(text: string, start: Start): void {
  const site = siteOf(text.length, start);
  site.script(unmasked(text, start.report), site);
}

export function judgeArgv(words: string[], start: Start): void {
  judgeCommand(
    words.map((word) => unmasked(word, start.report)),
    siteOf(words.join(" ").length, start),
  );
}

function unmasked(text: string, report: Report): string {
  if (text.includes(REPEATED_SECRET)) report.unseen("A masked word may be part of the command.");
  return withoutPlaceholders(text);
}

function siteOf(length: number, { report, folders, input }: Start): Site {
  return {
    report,
    input: input && withoutPlaceholders(input),
    state: { folders, variables: AT_START },
    via: [],
    depth: 0,
    functions: [],
    budget: new Budget(length + (input?.length ?? 0)),
    script(text, site) {
      site.budget.parse(text);
      if (EVALUATED.test(text)) site.report.raise("cautious", "The shell may run text that is quoted in it.");
      return visit(loadUnbash().parse(text), site).any;
    },
  };
}

function unchanged({ state }: Site): After {
  return { success: state, any: state };
}

function visit(node: SyntaxNode, site: Site): After {
  switch (node.type) {
    case "Script":
      if (node.errors?.length) {
        site.report.unseen("The command can't be parsed.");
        // The lines before the fault would run, so a short script is still read.
        site.budget.recover(node.end - node.pos);
      }
      return sequence(node.commands, site);
    case "CompoundList":
      return sequence(node.commands, site);
    case "Statement": {
      const after = visit(node.command, site);
      return node.background ? unchanged(site) : after;
    }
    case "BraceGroup":
      return visit(node.body, site);
    case "AndOr":
      return chain(node, site);
    case "Pipeline":
      return pipe(node.commands, site);
    case "Command":
      return simple(node, site);
    case "Redirected":
      for (const each of node.redirects) visit(each, site);
      return visit(node.command, redirect(node.redirects, site, false));
    case "For":
      return loop(node, site);
    case "While":
    case "Select":
    case "ArithmeticFor":
      return repeat(node, site);
    case "Function": {
      // It may be called from anywhere, with anything.
      const functions = [...site.functions, node.name.value];
      const { any } = visit(node.body, { ...site, state: NOTHING_KNOWN, input: UNKNOWN, functions });
      return unchanged(any === NOTHING_KNOWN ? site : { ...site, state: NOTHING_KNOWN });
    }
    case "If":
    case "Elif":
    case "Case":
    case "CaseItem":
      return branches(node, site);
    default:
      // Subshells and substitutions run commands, but change nothing in this shell.
      loadUnbash().forEachChild(node, (child) => void visit(child, site));
      return unchanged(site);
  }
}

function sequence(nodes: readonly SyntaxNode[], outer: Site): After {
  const site = { ...outer, depth: outer.depth + 1 };
  site.budget.spend(1, site.depth);
  let after = unchanged(site);
  for (const node of nodes)
    after = visit(node, after.any === site.state ? site : { ...site, state: after.any });
  return after;
}

function pipe(commands: readonly SyntaxNode[], site: Site): After {
  let last: After | undefined;
  for (const [index, command] of commands.entries()) {
    const next = commands[index + 1];
    const isFiltered = next?.type === "Command" && /^(?:e?grep|rg)$/.test(next.name?.value ?? "");
    const filter = isFiltered ? argumentsOf(next) : undefined;
    const given = last && { input: last.output ?? UNKNOWN, listed: last.listed };
    last = visit(command, { ...site, ...given, filter });
  }
  // Some shells run the last part in the shell itself.
  return unchanged({ ...site, state: either(site.state, last?.any ?? site.state) });
}

function chain({ commands, operators }: AndOr, site: Site): After {
  let { success, any } = unchanged(site);
  for (const [index, command] of commands.entries()) {
    const onFailure = operators[index - 1] === "||";
    const after = visit(command, { ...site, state: onFailure ? any : success });
    if (onFailure && command.type === "Command" && command.name?.value === "exit") any = success;
    else {
      any = index === 0 ? after.any : either(any, after.any);
      success = onFailure ? either(success, after.success) : after.success;
    }
  }
  return { success, any };
}

/** Any of the node's parts may run, or not. */
function branches(node: SyntaxNode, site: Site): After {
  let { state } = site;
  loadUnbash().forEachChild(
    node,
    (child) => void (state = either(state, visit(child, { ...site, state }).any)),
  );
  return { success: state, any: state };
}

/** What one turn changes is unknown at the start of the next. */
function repeat(node: SyntaxNode, site: Site): After {
  const { any } = branches(node, site);
  if (any === site.state) return unchanged(site);
  const hasMoved = any.folders.join() !== site.state.folders.join();
  return branches(node, { ...site, state: hasMoved ? { ...any, folders: [UNKNOWN] } : any });
}

function loop(node: For, site: Site): After {
  const name = node.name.value;
  judgeVariable(name, UNKNOWN, site, false);
  const values = node.wordlist?.flatMap((word) => expand(word, (each) => lookUp(site.state, each))) ?? [
    UNKNOWN,
  ];
  if (values.length > MOST_TURNS || values.length === 0)
    return repeat(node, { ...site, state: assign(site.state, name, UNKNOWN) });
  for (const word of node.wordlist ?? []) visit(word, site);
  let { state } = site;
  for (const value of values) {
    const turn = { ...site, state: assign(state, name, value) };
    state = either(state, (/[*?[\ufffd]/.test(value) ? repeat(node.body, turn) : visit(node.body, turn)).any);
  }
  return { success: state, any: state };
}

function simple(node: Command, outer: Site): After {
  outer.budget.spend(node.end - node.pos);
  let { state } = outer;
  const lookup = (name: string): string => lookUp(outer.state, name);
  const words: string[] = [];
  for (const item of [...node.prefix, ...(node.name ? [node.name] : []), ...node.suffix]) {
    if (item.type !== "Word" && item.type !== "Assignment") continue;
    if (/[(`]/.test(item.text) || item.text.includes("${")) visit(item, outer);
    if (item.type === "Word") {
      for (const word of expand(item, lookup)) words.push(word);
      continue;
    }
    const isPlain = item.value.type === "Word" && !item.append && !item.index;
    const value = isPlain ? wordText(item.value, (name) => lookUp(state, name)) : UNKNOWN;
    const isArgument = node.name !== undefined && item.pos > node.name.pos;
    judgeVariable(item.name, value, outer, isArgument ? words[0] === "export" : node.name !== undefined);
    if (isArgument) words.push(`${item.name}=${value}`);
    if (!node.name || (isArgument && DECLARES.test(words[0] ?? ""))) state = assign(state, item.name, value);
  }
  const printsNothing = /^(?:|:|true|cat \/dev\/null|echo -n ?|printf )$/.test(words.slice(0, 3).join(" "));
  for (const each of node.redirects) visit(each, outer);
  const site = redirect(node.redirects, outer, printsNothing);
  judgeSetting(words, site);
  if (printsSecret(words, argumentsOf(node), site)) site.report.secret();
  if (words.length === 0) {
    if (node.redirects.length === 0)
      site.report.command({ program: "=", level: "safe" }, "It sets a variable.");
    return { success: state, any: state };
  }
  const success = judgeCommand(words, site) ?? stateAfter(words, { ...site, state });
  const any = success.folders === state.folders ? success : either(state, success);
  return { success, any, output: outputOf(words, site), listed: pathsListed(words, site) };
}

function outputOf([program, ...rest]: string[], { input }: Site): string | undefined {
  if (program === "cat" && rest.length === 0) return input;
  const text = program === "echo" ? rest.join(" ") : undefined;
  return text && !/^-|\\/.test(text) ? text : undefined;
}

function argumentsOf({ suffix }: Command): string {
  return suffix.map((item) => (item.type === "Word" ? item.text : "")).join(" ");
}

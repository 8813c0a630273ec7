import { UNKNOWN, type Folders } from "../places.ts";

/** What is known of the shell at one point of a script. A variable that isn't listed is unknown. */
export interface State {
  folders: Folders;
  variables: ReadonlyMap<string, string>;
}

const MOST_FOLDERS = 8;
const MOST_VARIABLES = 32;
const LONGEST_VALUE = 1024;
const NUMBERS = /^(?:[$?#!]|RANDOM|BASHPID|PPID|UID|SECONDS)$/;

export const AT_START: State["variables"] = new Map([["HOME", "~"]]);
export const NOTHING_KNOWN: State = { folders: [UNKNOWN], variables: new Map() };

export function lookUp({ folders, variables }: State, name: string): string {
  const value = variables.get(name);
  if (value !== undefined) return value;
  if (name === "PWD" && folders.length === 1) return folders[0] || ".";
  if (name === "mktemp" && !variables.has("TMPDIR")) return "/tmp/tmp.XXXXXXXXXX";
  return NUMBERS.test(name) ? "0" : UNKNOWN;
}

export function assign(state: State, name: string, value: string): State {
  // These change what every later word or `cd` means.
  if (name === "IFS" || name === "CDPATH") return NOTHING_KNOWN;
  const variables = new Map(state.variables);
  if (variables.size < MOST_VARIABLES && value.length <= LONGEST_VALUE) variables.set(name, value);
  else variables.delete(name);
  return { ...state, variables };
}

export function homeAlone({ variables }: State): State["variables"] {
  return new Map([...variables].filter(([name]) => name === "HOME"));
}

export function moveTo(state: State, folders: Folders): State {
  return { ...state, folders: folders.length > MOST_FOLDERS ? [UNKNOWN] : folders };
}

/** What holds whichever of two ways the script went. */
export function either(a: State, b: State): State {
  if (a === b) return a;
  const variables = new Map([...a.variables].filter(([name, value]) => b.variables.get(name) === value));
  return moveTo({ ...a, variables }, [...new Set([...a.folders, ...b.folders])]);
}

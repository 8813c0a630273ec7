import type { Report } from "../report.ts";
import type { Budget } from "./budget.ts";
import type { State } from "./state.ts";

/** Where in a script a command stands. */
export interface Site {
  report: Report;
  state: State;
  /** The wrappers around it. */
  via: string[];
  depth: number;
  /** The functions whose bodies it is in. */
  functions: string[];
  /** Its standard input, when it is given any. */
  input?: string;
  /** The paths that its input lists, when those are known. */
  listed?: string[];
  /** The `grep` that its output goes through, as written. */
  filter?: string;
  /** On another machine or in a container, where no path is the project's. */
  isRemote?: boolean;
  /** Judges shell text, and gives the state after it. */
  script(text: string, site: Site): State;
  budget: Budget;
}

// Every command in these tests is text to classify. None is run.
import { classify } from "../../src/index.ts";

export const workspace = { project: "/home/me/app", cwd: "/home/me/app", home: "/home/me" };

export const shell = (command: string, more = {}) =>
  classify({ tool: "bash", args: { command }, workspace: { ...workspace, ...more } });

/** One case to a line, with ⏎ for a line break inside it. */
export const lines = (strings: TemplateStringsArray) =>
  strings.raw[0]
    .trim()
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("$\\{", "${"));

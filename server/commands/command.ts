import { resolve } from "node:path";
import type { Config } from "@/lib/platform/config.ts";

/** `root` is the folder that holds package.json. */
export type Command = (config: Config, root: string, given: string | undefined) => Promise<void> | void;

export function showProgress(step: string): void {
  console.log(`${step}…`);
}

/** From where the command was typed, which npm leaves for the project's folder. */
export function typedPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? "", path);
}

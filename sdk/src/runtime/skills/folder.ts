import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf, Refusal } from "../../core/refusal.ts";

export function unavailable(message: string): Refusal {
  return new Refusal("skills_unavailable", message);
}

/** Fixed now, since the working directory may change before the first use. */
export function absolute(folder: string | URL): string {
  if (folder instanceof URL) return fileURLToPath(folder);
  // An empty path would mean the working directory, and every script in it would be imported.
  if (typeof folder !== "string" || folder === "") throw new TypeError("Pass the path of the skills folder.");
  return resolve(folder);
}

/** The names in a folder, in order, without hidden ones and those that start with `_`. */
export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !/^[_.]/.test(name))
      .sort();
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw unavailable(
      `The skills folder ${folder} ${missing ? "does not exist." : `can't be read: ${messageOf(error)}`}`,
    );
  }
}

/** Whatever goes wrong in loading a file becomes a refusal that names it. */
export async function loading(file: string, load: () => void | Promise<void>): Promise<void> {
  try {
    await load();
  } catch (error) {
    throw unavailable(`The skill file ${file} could not be loaded: ${messageOf(error)}`);
  }
}

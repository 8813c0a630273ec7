import type { Loose } from "./skills/shapes.ts";

/** Imports a user's JavaScript or TypeScript file, by its absolute path. */
export async function importScript(file: string): Promise<Loose> {
  const { createJiti } = await import("jiti");
  // Where Node can import a file itself, it shares its modules with the application. There is no cache on
  // disk, since it may land in a temporary folder that other users can write to.
  return createJiti(file, { tryNative: true, fsCache: false, interopDefault: false }).import<Loose>(file);
}

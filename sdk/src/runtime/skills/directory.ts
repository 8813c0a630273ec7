import { statSync } from "node:fs";
import { join, parse } from "node:path";
import { importScript } from "../import-script.ts";
import { listFolder, loading, unavailable } from "./folder.ts";
import { isLoose, isSkillObject, nameOf, type Loose } from "./shapes.ts";
import { SkillRegistry } from "./skill-registry.ts";
import { FUNCTION_KEYS } from "./skill.ts";

const SCRIPT = /\.[cm]?[jt]s$/;
const TEST_OR_TYPES = /\.(d|test|test-d|spec)\.[cm]?[jt]s$/;
const COLLECTIONS = ["skills", "skill", "tools", "tool"];

/** Imports a folder's scripts. One that fails makes all unavailable, since nobody knows what it held. */
export async function loadDirectory(folder: string): Promise<SkillRegistry> {
  const files = listFolder(folder).filter((name) => SCRIPT.test(name) && !TEST_OR_TYPES.test(name));
  const registry = new SkillRegistry();
  for (const file of files.map((name) => join(folder, name))) {
    await loading(file, async () => {
      if (statSync(file).isFile()) registry.addAll(skillsOf(await importScript(file), file), file);
    });
  }
  if (registry.names().length > 0) return registry;
  const exports = [...COLLECTIONS, ...FUNCTION_KEYS].join(", ");
  throw unavailable(`No file in ${folder} exports a skill. A skill file exports one of: ${exports}.`);
}

function skillsOf(module: Loose, file: string): unknown {
  // CommonJS exports arrive as the default one.
  const exported: Loose = { ...(isLoose(module.default) && module.default), ...module };
  const { name: fileName } = parse(file);
  const key = COLLECTIONS.find((each) => exported[each] !== undefined);
  if (key === undefined) return isSkillObject(exported) ? { [nameOf(exported) ?? fileName]: exported } : {};

  const value = exported[key];
  // Under a plural, `{ run }` is a map with a skill named "run".
  const isLone =
    typeof value === "function" || (!key.endsWith("s") && isSkillObject(value) && !nameOf(value));
  return isLone ? { [fileName]: value } : value;
}

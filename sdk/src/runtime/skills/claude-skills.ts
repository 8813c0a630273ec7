import { existsSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { SkillRun } from "../../core/gate/services.ts";
import { parseSkillFile, type SkillFile } from "../../core/skills/skill-file.ts";
import { readText } from "../read-text.ts";
import { listFolder, loading, unavailable } from "./folder.ts";
import { SkillRegistry } from "./skill-registry.ts";
import type { Fields, SkillFunction } from "./skill.ts";

/** What a SKILL.md says. */
export interface ClaudeSkill extends SkillFile {
  /** The folder that holds the file, for the scripts and references that it mentions. */
  directory: string;
}

export interface ClaudeSkillOptions {
  /** Carries out a skill that was allowed. Without it, the result of a call is the `ClaudeSkill` itself. */
  run?: (skill: ClaudeSkill, args: Fields, context: Fields, run: SkillRun) => unknown;
}

const FILE = "SKILL.md";

/** Reads the folder's own SKILL.md, or else that of each folder in it. */
export async function loadClaudeSkills(folder: string, options: ClaudeSkillOptions): Promise<SkillRegistry> {
  const { run = (skill) => skill } = options;
  const inside = listFolder(folder).map((name) => join(folder, name));
  const holdsSkill = (path: string): boolean =>
    existsSync(join(path, FILE)) && statSync(join(path, FILE)).isFile();
  const directories = holdsSkill(folder) ? [folder] : inside.filter(holdsSkill);
  if (directories.length === 0)
    throw unavailable(`There is no ${FILE} in ${folder} or in a folder inside it.`);

  const registry = new SkillRegistry();
  for (const directory of directories) {
    const file = join(directory, FILE);
    await loading(file, () => {
      const skill = {
        ...parseSkillFile(readText(file, { fatal: true }) ?? "", basename(directory)),
        directory,
      };
      const carryOut: SkillFunction = (...call) => run({ ...skill }, ...call);
      registry.add(skill.name, { run: carryOut, description: skill.description }, file);
    });
  }
  return registry;
}

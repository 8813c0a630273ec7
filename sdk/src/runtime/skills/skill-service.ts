import { refuseUnknownOptions } from "../../core/gate/known-options.ts";
import { Refusal } from "../../core/refusal.ts";
import { CLOUD_OPTIONS, oneConsole, type CloudOptions } from "../cloud/options.ts";
import { loadClaudeSkills, type ClaudeSkillOptions } from "./claude-skills.ts";
import { loadDirectory } from "./directory.ts";
import { absolute } from "./folder.ts";
import { registerTools, type FrameworkTool, type OpenAIToolOptions } from "./framework-tools.ts";
import { registerWorker, type HttpWorkerOptions } from "./http-worker.ts";
import { describeClash, SkillRegistry, type Registered } from "./skill-registry.ts";
import type { SkillDefinition, Skills } from "./skill.ts";

type Source = SkillRegistry | (() => Promise<SkillRegistry>);

export interface CloudSkillOptions extends CloudOptions {
  /** A folder of skills, as for `fromDirectory`. */
  directory?: string | URL;
  /** Skills in this process, as for `local`. */
  skills?: Skills | SkillRegistry;
}

/** The code that runs each capability. */
export class SkillService {
  /** @internal */
  readonly executor = "skill";
  /** @internal */
  readonly cloud: CloudOptions | undefined;
  readonly #sources: readonly Source[];

  private constructor(sources: readonly Source[], cloud?: CloudOptions) {
    this.#sources = sources;
    this.cloud = cloud;
  }

  /** Functions in this process: a map by capability name, a list, or a registry. */
  static local(skills: Skills | SkillRegistry = {}): SkillService {
    return new SkillService([skills instanceof SkillRegistry ? skills : new SkillRegistry(skills)]);
  }

  /** The JavaScript and TypeScript files of a folder. They are imported on first use. */
  static fromDirectory(folder: string | URL): SkillService {
    const path = absolute(folder);
    return new SkillService([onFirstUse(() => loadDirectory(path))]);
  }

  /** Tools of the `openai` package or the Agents SDK, or `{ tool_name, executor }` objects. */
  static fromOpenAITools(
    tools: readonly FrameworkTool[],
    { handlers }: OpenAIToolOptions = {},
  ): SkillService {
    return new SkillService([registerTools(tools, handlers)]);
  }

  /** A folder of skills that each have a SKILL.md, read on first use, or `{ skill_name, executor }` objects. */
  static fromClaudeSkills(
    skills: string | URL | readonly FrameworkTool[],
    options: ClaudeSkillOptions = {},
  ): SkillService {
    if (typeof skills !== "string" && !(skills instanceof URL))
      return new SkillService([registerTools(skills)]);
    const path = absolute(skills);
    return new SkillService([onFirstUse(() => loadClaudeSkills(path, options))]);
  }

  /** A service of your own, reached over HTTP. */
  static http(options: HttpWorkerOptions): SkillService {
    return new SkillService([registerWorker(options)]);
  }

  /** The project's hosted skills. It also tells the catalog of this agent's own, those combined with it too. */
  static cloud(options: CloudSkillOptions = {}): SkillService {
    refuseUnknownOptions(options, ["directory", "skills", ...CLOUD_OPTIONS]);
    const { directory, skills, ...cloud } = options;
    const folder = directory === undefined ? [] : [SkillService.fromDirectory(directory)];
    return SkillService.combine(new SkillService([], cloud), SkillService.local(skills), ...folder);
  }

  /** The skills of several services. A name that two of them have is refused, since either could be meant. */
  static combine(...services: SkillService[]): SkillService {
    if (!services.every((service) => service instanceof SkillService)) {
      throw new TypeError(
        "combine takes SkillServices, as in combine(SkillService.local(…), SkillService.http(…)).",
      );
    }
    const clouds = services.flatMap(({ cloud }) => cloud ?? []);
    const sources = new Set(services.flatMap((service) => service.#sources));
    return new SkillService([...sources], clouds.length > 0 ? oneConsole(...clouds) : undefined);
  }

  /** Every local skill's name. It loads the folders and rejects on any fault, so it can check them at start-up. */
  async names(): Promise<string[]> {
    const registries = await this.#load();
    const names = registries.flatMap((registry) => registry.names());
    for (const name of names) findIn(registries, name);
    return names;
  }

  /** @internal */
  async entries(): Promise<Registered[]> {
    return (await this.#load()).flatMap((registry) => registry.entries());
  }

  /** @internal */
  find(capability: string): SkillDefinition | undefined | Promise<SkillDefinition | undefined> {
    const sources = this.#sources;
    if (sources.every((source) => source instanceof SkillRegistry)) return findIn(sources, capability);
    return this.#load().then((registries) => findIn(registries, capability));
  }

  #load(): Promise<SkillRegistry[]> {
    return Promise.all(this.#sources.map((source) => (source instanceof SkillRegistry ? source : source())));
  }
}

function findIn(registries: readonly SkillRegistry[], name: string): SkillDefinition | undefined {
  const [first, second] = registries.flatMap((registry) => registry.find(name) ?? []);
  if (first && second) throw new Refusal("skills_unavailable", describeClash(first, second));
  return first?.skill;
}

/** Calls share one load. One that failed is tried again by the next call. */
function onFirstUse(load: () => Promise<SkillRegistry>): Source {
  let loaded: Promise<SkillRegistry> | undefined;
  return () =>
    (loaded ??= load().catch((error: unknown) => {
      loaded = undefined;
      throw error;
    }));
}

import type { Fields } from "./skills/skill.ts";

export type ReplayTool = (args: Fields) => unknown;

/** The only code that `pawly replay --execute` runs: stand-ins that are safe to call again, by exact name. */
export class ReplayRegistry {
  /** @internal The command and the module may have loaded separate copies of this class. */
  readonly isReplayRegistry = true;
  readonly #tools = new Map<string, ReplayTool>();

  constructor(tools: Record<string, ReplayTool> = {}) {
    for (const [name, tool] of Object.entries(tools)) this.register(name, tool);
  }

  /** Throws if the name is taken. */
  register(name: string, tool: ReplayTool): this {
    if (typeof tool !== "function") throw new TypeError(`The replay of ${name} must be a function.`);
    if (this.#tools.has(name)) throw new TypeError(`${name} is registered already.`);
    this.#tools.set(name, tool);
    return this;
  }

  get(name: string): ReplayTool | undefined {
    return this.#tools.get(name);
  }
}

import type * as Answer from "./answer.ts";
import { CacheFile } from "./cache.ts";

/** Compiling the hook takes longer than Node takes to start, so V8's compiled form is kept between runs. */
function load(file: string): typeof Answer {
  const { Script } = process.getBuiltinModule("node:vm");
  const { createRequire } = process.getBuiltinModule("node:module");
  const cache = new CacheFile([file, process.version, ...process.execArgv].join(" "), file);
  const cachedData = cache.read();
  const code = process.getBuiltinModule("node:fs").readFileSync(file, "latin1");
  const script = new Script(`(function (module, require) {${code}\n})`, { filename: file, cachedData });
  const module = { exports: {} as typeof Answer };
  script.runInThisContext()(module, createRequire(file));
  if (!cachedData || script.cachedDataRejected) {
    process.once("exit", (exitCode) => {
      if (exitCode === 0 && module.exports.warmUp()) cache.write(() => script.createCachedData());
    });
  }
  return module.exports;
}

export function isHookCall(parameters: string[]): boolean {
  return parameters[0] === "claude-code" && !parameters.includes("--help");
}

/** Runs the hook from the built SDK in `folder`, and ends the process. */
export async function launchHook([, ...parameters]: string[], folder: string): Promise<never> {
  try {
    const file = process.getBuiltinModule("node:path").join(folder, "hook.cjs");
    return await load(file).answerHook(parameters, file);
  } catch (error) {
    console.error(`Pawly stopped this call, because its hook can't be loaded. ${String(error)}`);
    return process.exit(2);
  }
}

import type * as Answer from "./answer.ts";
import { CacheFile } from "./cache.ts";

/** Compiling the hook takes longer than Node takes to start, so V8's compiled form is kept between runs. */
function load(file: string): typeof Answer {
  const { Script } = process.getBuiltinModule("node:vm");
  const { createRequire } = process.getBuiltinModule("node:module");
  const cache = new CacheFile(`${file} ${process.version}`, file);
  const cachedData = cache.read();
  const code = process.getBuiltinModule("node:fs").readFileSync(file, "utf8");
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

export function launchHook(parameters: string[]): void {
  try {
    const file = process.getBuiltinModule("node:url").fileURLToPath(new URL("hook.cjs", import.meta.url));
    void load(file).answerHook(parameters, file);
  } catch (error) {
    process.exitCode = 2;
    console.error(`Pawly stopped this call, because its hook can't be loaded. ${String(error)}`);
  }
}

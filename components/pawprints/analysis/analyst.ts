import type { Tasks } from "./analyst.worker.ts";

type Reply = { value?: unknown; error?: string };

let worker: Worker | undefined;
/** The worker answers in the order in which it was asked. */
const waiting: ((reply: Reply) => void)[] = [];

function start(): Worker {
  const started = new Worker(new URL("./analyst.worker.ts", import.meta.url), { type: "module" });
  started.addEventListener("message", ({ data }: MessageEvent<Reply>) => waiting.shift()?.(data));
  started.addEventListener("error", () => {
    started.terminate();
    worker = undefined;
    for (const settle of waiting.splice(0))
      settle({ error: "The checker could not be loaded. Reload the page." });
  });
  return started;
}

export function ask<Task extends keyof Tasks>(
  task: Task,
  ...input: Parameters<Tasks[Task]>
): Promise<ReturnType<Tasks[Task]>> {
  return new Promise((resolve, reject) => {
    (worker ??= start()).postMessage({ task, input });
    waiting.push(({ value, error }) =>
      error === undefined ? resolve(value as ReturnType<Tasks[Task]>) : reject(new Error(error)),
    );
  });
}

import { startProcess } from "../support/processes.ts";
import type { Evidence, Told } from "./evidence.ts";

type Answer = { told?: Told; flushed?: boolean };

/** One place for an agent process, which is filled again whenever its process ends. */
export function agentSlot(env: object, evidence: Evidence) {
  let orders = 0;
  const waiting = new Map<number, (answer: Answer) => void>();
  const start = () => {
    const agent = startProcess(["dist/tests/fault-agent.js"], env);
    const listening = (async () => {
      for await (const line of agent.lines) {
        const { order, effect, diskFull, ...answer } = JSON.parse(line);
        if (effect) evidence.effects.push(effect);
        if (effect) slot.skillsRun++;
        if (answer.told) evidence.told.push(answer.told);
        if (diskFull) slot.failedWrites++;
        waiting.get(order)?.(answer);
        waiting.delete(order);
      }
      if ((await agent.exited) === null) return;
      evidence.breakdowns.push(`An agent crashed: ${agent.output().slice(-1_500)}`);
      // Or its callers would wait for ever, and the checker would never tell of it.
      void slot.restart();
    })();
    return { ...agent, listening };
  };
  let running = start();
  const slot = {
    skillsRun: 0,
    failedWrites: 0,
    pid: () => running.pid,
    /** The answer is empty if the agent was killed first. */
    order: (order: object) =>
      new Promise<Answer>((resolve) => {
        waiting.set(++orders, resolve);
        running.send(JSON.stringify({ order: orders, ...order }));
      }),
    /** Resolves to how many orders it was at work on. */
    restart: async () => {
      await running.kill();
      await running.listening;
      const interrupted = [...waiting.values()];
      waiting.clear();
      running = start();
      for (const resolve of interrupted) resolve({});
      return interrupted.length;
    },
  };
  return slot;
}
export type AgentSlot = ReturnType<typeof agentSlot>;

import { OutcomeUnknown } from "../../core/gate/outcome-unknown.ts";
import { after, within } from "../../core/gate/timing.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Pawly } from "../../runtime/pawly.ts";
import type { Caller } from "./caller.ts";
import { envelopeOf, fieldsOf, revisionOf, type Fields, type Reply } from "./json-rpc.ts";
import { masked } from "./results.ts";
import type { ServerLink } from "./server-link.ts";

export const TASK_RESULT = "tasks/result";
export const TASK_STATE = "tasks/get";
export const TASK_NEWS = "notifications/tasks";
const POLL_MS = 1_000;
const KEPT_MS = 60 * 60_000;

interface Followed {
  /** What the gate made of the task's result. */
  reply: Promise<Reply>;
  lookNow?: (value?: unknown) => void;
}

/** The id of the task that a server made in place of a result, in either era's form. */
export function taskIdIn({ result }: Reply, callParams: Fields): unknown {
  return result?.resultType === "task" ? result.taskId : callParams.task && fieldsOf(result?.task).taskId;
}

/** A call that becomes a task stays running until the task ends, and its result too comes through the gate. */
export class Tasks {
  readonly #link: ServerLink;
  readonly #pawly: Pawly;
  readonly #followed = new Map<unknown, Followed>();

  constructor(link: ServerLink, pawly: Pawly) {
    this.#link = link;
    this.#pawly = pawly;
  }

  /** Resolves to the task's own result, whether or not the client ever asks for it. */
  async follow(taskId: unknown, callParams: Fields, reply: Promise<Reply>): Promise<Reply> {
    const task: Followed = { reply };
    this.#followed.set(taskId, task);
    const params = { ...envelopeOf(callParams), taskId };
    try {
      for (;;) {
        const woken = new Promise((resolve) => (task.lookNow = resolve));
        const { result: state = {}, error } = await this.#link.request(TASK_STATE, params);
        if (error) throw new Error(String(error.message));
        if (state.status === "cancelled") throw new Error("It was cancelled.");
        if (state.status === "completed" || state.status === "failed")
          return revisionOf(params) ? endingIn(state) : await this.#link.request(TASK_RESULT, params);
        await within(Math.max(POLL_MS, Number(state.pollIntervalMs ?? state.pollInterval) || 0), woken);
      }
    } catch (error) {
      throw new OutcomeUnknown(`The call's task gave no result. ${messageOf(error)}`);
    } finally {
      after(KEPT_MS, () => this.#followed.delete(taskId)).unref();
    }
  }

  /** Answers the client's `tasks/result` or `tasks/get`. */
  async answer(method: string, caller: Caller): Promise<void> {
    const { taskId } = caller.params;
    const reply = await this.#link.request(method, caller.params, caller.signal);
    if (method === TASK_RESULT) caller.answer(await this.#guarded(taskId, reply));
    else caller.answer(reply.result ? { result: await this.guardState(reply.result, taskId) } : reply);
  }

  /** In the newer era, a task's state holds its result. */
  async guardState(state: Fields, taskId: unknown = state.taskId): Promise<Fields> {
    if (!state.result && !state.error) return state;
    const { result, error } = await this.#guarded(taskId, endingIn(state));
    return { ...state, result, error };
  }

  /** The server has ended, which each task finds out as it looks. */
  close(): void {
    for (const task of this.#followed.values()) task.lookNow?.();
  }

  /** A task from before a restart has no action here, so its result is only masked. */
  #guarded(taskId: unknown, reply: Reply): Promise<Reply> {
    const task = this.#followed.get(taskId);
    task?.lookNow?.();
    return task?.reply ?? masked(this.#pawly, reply);
  }
}

function endingIn({ result, error }: Fields): Reply {
  return result ? { result: fieldsOf(result) } : { error: fieldsOf(error) };
}

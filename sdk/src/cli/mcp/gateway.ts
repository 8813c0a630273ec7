import { within } from "../../core/gate/timing.ts";
import { isJsonObject } from "../../core/json.ts";
import { nameKey } from "../../core/policy/names.ts";
import { messageOf } from "../../core/refusal.ts";
import { Caller, PROGRESS } from "./caller.ts";
import { Calls, type CallSettings } from "./calls.ts";
import {
  CALL,
  CANCELLED,
  ERRORS,
  errorReply,
  isId,
  lineOf,
  messagesIn,
  parseLine,
  type Fields,
  type Id,
  type Message,
} from "./json-rpc.ts";
import { warn, writeLine } from "./lines.ts";
import { ServerLink } from "./server-link.ts";
import { withRoomForNotice } from "./structured.ts";
import { TASK_NEWS, TASK_RESULT, TASK_STATE, Tasks } from "./tasks.ts";
import { LIST, ToolList, type Report } from "./tool-list.ts";
import { toolsIn } from "./tool.ts";
import { LAST_WORK_MS, type Listener, type Upstream } from "./upstream.ts";

const CALL_KEY = nameKey(CALL);

export interface GatewaySettings extends CallSettings {
  connect(listener: Listener): Upstream;
  /** Undefined with no console. */
  report: Report | undefined;
}

/** Tells the client of a message that goes no further. */
export function refuseMessage(code: number, why: string, id: Id | null = null): void {
  writeLine(lineOf({ id, ...errorReply(code, why) }));
}

/** Sorts the messages of both sides into those that pass and those that the gateway answers. */
export class Gateway {
  readonly upstream: Upstream;
  readonly #settings: GatewaySettings;
  readonly #link: ServerLink;
  readonly #tools: ToolList;
  readonly #tasks: Tasks;
  readonly #calls: Calls;
  readonly #callers = new Map<unknown, Caller>();
  readonly #working = new Set<Promise<unknown>>();

  constructor(settings: GatewaySettings) {
    this.#settings = settings;
    this.upstream = settings.connect({
      hear: (line) => this.#fromServer(line),
      lose: (id, why, mayHaveRun) =>
        this.#link.owns(id) ? this.#link.lose(id, why, mayHaveRun) : refuseMessage(ERRORS.internal, why, id),
    });
    this.#link = new ServerLink(this.upstream);
    this.#tools = new ToolList(this.#link, settings.report);
    this.#tasks = new Tasks(this.#link, settings.pawly);
    this.#calls = new Calls(settings, this.#link, this.#tools, this.#tasks);
  }

  /** The server never gets the line itself, only what was read from it, so the two can't read it differently. */
  fromClient(line: string): void {
    try {
      const message = parseLine(line);
      if (isJsonObject(message)) this.#sort(message);
      else refuseMessage(ERRORS.invalidRequest, "A message must be one object. Batches are not supported.");
    } catch {
      refuseMessage(ERRORS.parse, "The message can't be read as JSON.");
    }
  }

  /** What was already asked is still sent, as it would have been with no gateway, unless it waits for a person. */
  async clientEnded(): Promise<void> {
    this.#calls.stopWaiting();
    await within(LAST_WORK_MS, Promise.all([...this.#callers.values()].map(({ departed }) => departed)));
    this.upstream.end();
  }

  /** After the server has ended: answers and records what was under way. */
  async close(): Promise<void> {
    this.#link.close();
    this.#calls.stopWaiting();
    this.#tasks.close();
    await Promise.all([...this.#working, this.#tools.reporting]);
  }

  #sort(message: Message): void {
    const { id, method, params } = message;
    const invalid = (why: string): void => refuseMessage(ERRORS.invalidRequest, why, isId(id) ? id : null);
    if (method === undefined) {
      this.#calls.noteRoots(message.result?.roots);
      return this.upstream.send(message);
    }
    if (typeof method !== "string") return invalid("The method must be a string.");
    if (method === CALL) {
      if (isId(id)) return this.#take(id, params, (caller) => this.#calls.answer(caller));
      return warn(`A ${CALL} with no id was not passed on.`);
    }
    if (nameKey(method) === CALL_KEY) return invalid(`The method must be spelt ${CALL}.`);
    if (isId(id) && method === LIST) return this.#take(id, params, (caller) => this.#list(caller));
    if (isId(id) && (method === TASK_STATE || method === TASK_RESULT))
      return this.#take(id, params, (caller) => this.#tasks.answer(method, caller));
    const cancelled = method === CANCELLED && this.#callers.get(params?.requestId);
    if (cancelled) cancelled.cancel(params?.reason);
    else this.upstream.send(message);
  }

  #take(id: Id, params: Fields | undefined, answer: (caller: Caller) => Promise<void>): void {
    if (this.#callers.has(id)) return refuseMessage(ERRORS.invalidRequest, "This id is in use.", id);
    const caller = new Caller(id, params ?? {}, () => this.#callers.delete(id));
    this.#callers.set(id, caller);
    const work: Promise<unknown> = answer(caller)
      .catch((error: unknown) => caller.answer(errorReply(ERRORS.internal, messageOf(error))))
      .then(() => this.#working.delete(work));
    this.#working.add(work);
  }

  async #list(caller: Caller): Promise<void> {
    const { result, error } = await this.#tools.page(caller.params, caller.signal);
    if (error) return caller.answer({ error });
    const tools = toolsIn(result);
    const { policy } = await this.#settings.pawly.rules();
    const offered = tools.filter(({ name }) => !policy.isAlwaysForbidden(name));
    caller.answer({ result: { ...result, tools: offered.map(withRoomForNotice) } });
  }

  #fromServer(line: string): void {
    const messages = messagesIn(line);
    if (messages.length === 0) return writeLine(line);
    for (const message of messages) {
      const { id, method } = message;
      if (method === undefined && this.#link.owns(id)) this.#link.settle(id, message);
      else if (method === PROGRESS) writeLine(lineOf(this.#afterOwnProgress(message)));
      else if (method === TASK_NEWS)
        void this.#tasks
          .guardState(message.params ?? {})
          .then((params) => writeLine(lineOf({ method, params })));
      else {
        if (method === "notifications/tools/list_changed") this.#tools.forget();
        writeLine(messages.length === 1 ? line : lineOf(message));
      }
    }
  }

  /** Progress must increase, and the gateway may have told of some while the call waited. */
  #afterOwnProgress(message: Message): Message {
    const { progressToken, progress, total } = message.params ?? {};
    const told = [...this.#callers.values()].find(
      (caller) => caller.progressToken === progressToken,
    )?.progressTold;
    if (!told) return message;
    const shifted = (figure: unknown): unknown => (typeof figure === "number" ? figure + told : figure);
    return { ...message, params: { ...message.params, progress: shifted(progress), total: shifted(total) } };
  }
}

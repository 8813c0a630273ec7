import { isDeepStrictEqual } from "node:util";
import { noticeOf } from "../../adapters/notice.ts";
import { passToolCall, type ToolCall, type ToolOutcome } from "../../adapters/tool-call.ts";
import { needsAssessing } from "../../core/classify/classify.ts";
import type { Workspace } from "../../core/classify/places.ts";
import { riskOfName } from "../../core/classify/verbs.ts";
import { isJsonObject, type JsonObject } from "../../core/json.ts";
import { whyOf } from "../../core/policy/findings.ts";
import { PLACEHOLDER_IN_ARGUMENTS } from "../../core/policy/placeholders.ts";
import { messageOf, Refusal } from "../../core/refusal.ts";
import type { Pawly } from "../../runtime/pawly.ts";
import { withLinks } from "../support/workspace.ts";
import type { Caller } from "./caller.ts";
import { foldersIn } from "./folders.ts";
import { InputRounds } from "./input-rounds.ts";
import { CALL, ERRORS, errorReply, fieldsOf, type Fields, type Reply } from "./json-rpc.ts";
import { refusal, replyFor, resultForGate } from "./results.ts";
import type { ServerLink } from "./server-link.ts";
import { taskIdIn, type Tasks } from "./tasks.ts";
import type { ToolList } from "./tool-list.ts";
import { checkInput, leastRiskOf, misspeltField, type Tool } from "./tool.ts";

const PROGRESS_EVERY_MS = 5_000;
const NO_REVIEWER =
  "Nobody can be asked, because this gateway has no console. Tell the user to set PAWLY_API_KEY for it, or to " +
  "allow the call under `auto` in the Pawprint.";
const LINK_CHANGED =
  "A symbolic link on the call's path changed while it waited, so it was not sent. Make the call again.";

export interface CallSettings {
  pawly: Pawly;
  /** The same after a restart, so that a repeated call finds its review. */
  runId: string;
  waitMs: number;
  /** Undefined for a server on another machine. */
  workspace: Workspace | undefined;
}

/** One action. A server that asks for input spreads it over several requests, of which `caller` is the latest. */
interface Flight {
  caller: Caller;
  tool: Tool;
  reply?: Promise<Reply>;
}

/** Takes each `tools/call` through the gate. */
export class Calls {
  readonly #settings: CallSettings;
  readonly #link: ServerLink;
  readonly #tools: ToolList;
  readonly #tasks: Tasks;
  readonly #rounds = new InputRounds();
  readonly #waits = new Set<AbortController>();
  #mayWait = true;
  #workspace: Workspace | undefined;

  constructor(settings: CallSettings, link: ServerLink, tools: ToolList, tasks: Tasks) {
    this.#settings = settings;
    this.#workspace = settings.workspace;
    this.#link = link;
    this.#tools = tools;
    this.#tasks = tasks;
  }

  async answer(caller: Caller): Promise<void> {
    const { name, requestState, inputResponses } = caller.params;
    if (typeof name !== "string")
      return caller.answer(errorReply(ERRORS.invalidParams, "The call names no tool."));
    if (requestState !== undefined || inputResponses !== undefined) return this.#rounds.resume(caller);
    const tool = await this.#toolFor(name, caller.params);
    if (tool instanceof Refusal) return caller.answer(await this.#turnAway(name, caller.params, tool));

    const flight: Flight = { caller, tool };
    flight.reply = this.#pass(flight).catch((error: unknown) =>
      errorReply(ERRORS.internal, messageOf(error)),
    );
    const reply = await flight.reply;
    flight.caller.answer(reply);
  }

  /** The client or the server has gone, so an approval that comes now must start nothing. */
  stopWaiting(): void {
    this.#mayWait = false;
    for (const wait of this.#waits) wait.abort();
    this.#rounds.close();
  }

  /** A server may start relative paths in the client's roots. */
  noteRoots(roots: unknown): void {
    const { workspace } = this.#settings;
    if (workspace?.bases && Array.isArray(roots))
      this.#workspace = { ...workspace, bases: [...workspace.bases, ...foldersIn(roots)] };
  }

  async #toolFor(name: string, params: Fields): Promise<Tool | Refusal> {
    try {
      const tool = await this.#tools.find(name, params);
      if (!tool) return new Refusal("unknown_tool", "The server lists no tool of exactly this name.");
      const field = misspeltField(tool, fieldsOf(params.arguments));
      return field
        ? new Refusal("invalid_arguments", `The argument ${field} must be spelt exactly so.`)
        : tool;
    } catch (error) {
      return new Refusal("tools_unavailable", `The server did not list its tools. ${messageOf(error)}`);
    }
  }

  /** Through the gate all the same, which records it. */
  async #turnAway(capability: string, params: Fields, why: Refusal): Promise<Reply> {
    const { pawly, runId } = this.#settings;
    const request = { capability, args: fieldsOf(params.arguments), runId };
    const result = await pawly.pass(request, { executor: "gateway", find: () => Promise.reject(why) });
    return replyFor(pawly, { ...result, notice: noticeOf(result) }, params);
  }

  async #pass(flight: Flight): Promise<Reply> {
    const { pawly, runId, waitMs } = this.#settings;
    const { caller, tool } = flight;
    const args = caller.params.arguments ?? {};
    const workspace = this.#workspaceFor(tool, args);
    // Rules take `readFile` for `read_file`, but an approval of one of them must not run the other.
    const context = { mcp_tool: tool.name, min_risk: leastRiskOf(tool), workspace };
    const pass = (signal: AbortSignal, waitMs: number): Promise<ToolOutcome> => {
      const call: ToolCall = {
        name: tool.name,
        args,
        signal,
        executor: "gateway",
        check: (edited) => checkInput(tool, edited),
        run: (approved) => {
          if (waitMs > 0 && !isDeepStrictEqual(workspace?.links, this.#workspaceFor(tool, args)?.links))
            throw new Error(LINK_CHANGED);
          return this.#run(flight, approved);
        },
      };
      return passToolCall(pawly, call, { context, runId, waitMs });
    };

    // First without a wait, to learn the link. The second pass joins the review that the first opened.
    let outcome = await pass(caller.signal, 0);
    if (outcome.status === "needs_review") {
      const link = outcome.actionReceipt.review?.url;
      if (!link) return refusal(await this.#withdraw(outcome), caller.params);
      if (waitMs > 0 && this.#mayWait && !caller.signal.aborted)
        outcome = await this.#waitAt(link, flight, (signal) => pass(signal, waitMs));
    }
    return replyFor(pawly, outcome, flight.caller.params);
  }

  #workspaceFor(tool: Tool, args: unknown): Workspace | undefined {
    const workspace = this.#workspace;
    const hasPaths = workspace && isJsonObject(args) && needsAssessing(riskOfName(tool.name), args);
    return hasPaths ? withLinks(workspace, tool.name, args) : undefined;
  }

  async #withdraw({ actionId = "", actionReceipt }: ToolOutcome): Promise<string> {
    await this.#settings.pawly.cancel(actionId, { note: "There is no console, so nobody could be asked." });
    const reasons = actionReceipt.decision?.reasons ?? [];
    const why = `This call did not run: it needs a person's approval. ${whyOf(reasons, "require_approval")}`;
    // No rule can allow a placeholder, and its reason says how to go on.
    return reasons.some(({ code }) => code === PLACEHOLDER_IN_ARGUMENTS) ? why : `${why} ${NO_REVIEWER}`;
  }

  async #waitAt(
    link: string,
    { caller }: Flight,
    pass: (signal: AbortSignal) => Promise<ToolOutcome>,
  ): Promise<ToolOutcome> {
    const wait = new AbortController();
    caller.signal.addEventListener("abort", () => wait.abort());
    this.#waits.add(wait);
    const tell = (): void => caller.tellProgress(`Waiting for approval at ${link}`);
    const timer = setInterval(tell, PROGRESS_EVERY_MS);
    void caller.departed.then(() => clearInterval(timer));
    tell();
    return pass(wait.signal).finally(() => this.#waits.delete(wait));
  }

  /** Sends what the gate approved, and nothing else of the client's params that could name a tool or arguments. */
  async #run(flight: Flight, approved: JsonObject): Promise<unknown> {
    const { name, inputSchema } = flight.tool;
    let requestState: unknown;
    for (;;) {
      const { caller } = flight;
      const { _meta, task, inputResponses } = caller.params;
      const params = { name, arguments: approved, _meta, task, inputResponses, requestState };
      const sent = this.#link.request(CALL, params, caller.signal, fieldsOf(inputSchema));
      caller.depart();
      const reply = await sent;
      if (reply.result?.resultType === "input_required") {
        requestState = reply.result.requestState;
        flight.caller = await this.#rounds.ask(caller, reply.result);
        continue;
      }
      const taskId = taskIdIn(reply, params);
      if (!taskId || !flight.reply) return resultForGate(reply);
      caller.answer(reply);
      return resultForGate(await this.#tasks.follow(taskId, params, flight.reply));
    }
  }
}

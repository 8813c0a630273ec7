import { statSync } from "node:fs";
import { isOpen } from "../../core/action/action.ts";
import type { ActionEvent } from "../../core/action/event.ts";
import type { Call } from "../../core/call.ts";
import { isJsonObject, parseJsonObject, type JsonObject } from "../../core/json.ts";
import type { Effect } from "../../core/policy/decision.ts";
import { asEvent } from "../../runtime/audit/read-events.ts";
import { readLines } from "../../runtime/audit/read-lines.ts";
import { MAX_LISTED, readLog } from "../support/log-lines.ts";
import { noFile } from "../support/read-file.ts";
import { readFlatEvent } from "./flat-event.ts";

/** One call, as a log tells of it. */
export interface LoggedCall {
  id: string | undefined;
  call: Call;
  at: number;
  /** Unset if no policy made the decision, as in an outage. */
  decision: Effect | undefined;
}

export type Step =
  /** With the arguments as they were asked. */
  | { kind: "asked"; line: number; logged: LoggedCall }
  /** `args` are those that ran. */
  | { kind: "completed"; line: number; logged: LoggedCall; args: JsonObject }
  /** It completed, but its request is in another file. */
  | { kind: "orphan"; line: number; id: string; capability: string };

/** Streams a log. It holds only the calls that are open at one time. */
export class CallLog {
  readonly torn = { count: 0, lines: [] as number[], last_line: false };
  readonly #file: string;
  /** Fixed at the start, since what a replay runs may write to the same file. */
  readonly #bytes: number;
  readonly #open = new Map<string, { logged: LoggedCall; edits?: JsonObject; expires: number }>();
  #sweepAtSize = 1_024;

  constructor(file: string) {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw noFile(file);
    this.#file = file;
    this.#bytes = stats.size;
  }

  /** A pass of its own, since an undo comes after the call that it takes back. */
  findUndone(): Set<string> {
    const ids = new Set<string>();
    for (const { text } of readLines(this.#file, this.#bytes)) {
      const event = text?.includes('"undone"') ? asEvent(parseJsonObject(text)) : undefined;
      if (event?.type === "undone") ids.add(event.action_id);
    }
    return ids;
  }

  *steps(): Generator<Step> {
    const read = (text: string, line: number): Step[] | undefined => {
      const value = parseJsonObject(text);
      const event = asEvent(value);
      return event ? this.#follow(event, line) : value && readFlatEvent(value, line);
    };
    for (const { line, item: steps } of readLog(this.#file, read, this.#bytes)) {
      this.torn.last_line = !steps;
      if (steps) yield* steps;
      else if (++this.torn.count <= MAX_LISTED) this.torn.lines.push(line);
    }
  }

  #follow(event: ActionEvent, line: number): Step[] | undefined {
    const { action_id: id, type, status, capability, data } = event;
    const steps: Step[] = [];
    if (data.edits !== undefined && !isJsonObject(data.edits)) return undefined;
    if (data.request && !this.#open.has(id)) {
      const { call } = data.request;
      if (!isCall(call)) return undefined;
      const logged = { id, call, at: Date.parse(event.at), decision: data.policy && data.decision?.decision };
      this.#sweep(logged.at);
      this.#open.set(id, { logged, expires: Date.parse(data.expires_at ?? "") });
      steps.push({ kind: "asked", line, logged });
    }
    const open = this.#open.get(id);
    if (open && data.edits) open.edits = data.edits;
    if (open && status === "running") open.expires = Number.NaN;
    if (type === "completed") {
      steps.push(
        open
          ? {
              kind: "completed",
              line,
              logged: open.logged,
              args: { ...open.logged.call.args, ...open.edits },
            }
          : { kind: "orphan", line, id, capability },
      );
    }
    if (!isOpen(status)) this.#open.delete(id);
    return steps;
  }

  /** A request that nobody waited for expires with no event. */
  #sweep(now: number): void {
    if (this.#open.size < this.#sweepAtSize) return;
    for (const [id, { expires }] of this.#open) if (expires < now) this.#open.delete(id);
    this.#sweepAtSize = this.#open.size * 2 + 1_024;
  }
}

function isCall(call: Call | undefined): call is Call {
  return (
    typeof call?.capability === "string" && [call.args, call.context, call.constraints].every(isJsonObject)
  );
}

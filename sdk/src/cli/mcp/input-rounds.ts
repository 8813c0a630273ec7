import { isDeepStrictEqual } from "node:util";
import { OutcomeUnknown } from "../../core/gate/outcome-unknown.ts";
import { after } from "../../core/gate/timing.ts";
import { randomId } from "../../runtime/crypto.ts";
import type { Caller } from "./caller.ts";
import { ERRORS, errorReply, type Fields } from "./json-rpc.ts";

const PATIENCE_MS = 30 * 60_000;

interface Round {
  asked: Fields;
  end(next: Caller | undefined): void;
}

/**
 * In the 2026-07-28 revision a server that needs input ends the request, and the client calls again with the
 * answers. Those requests are one action: the client gets a state of the gateway's, which leads back to it once.
 */
export class InputRounds {
  readonly #open = new Map<unknown, Round>();
  #isClosed = false;

  /** Passes the server's questions on, and resolves to the request that answers them. */
  ask(caller: Caller, questions: Fields): Promise<Caller> {
    const requestState = randomId();
    return new Promise((resolve, reject) => {
      const end: Round["end"] = (next) => {
        clearTimeout(timer);
        this.#open.delete(requestState);
        if (next) resolve(next);
        else reject(new OutcomeUnknown("The server asked for input, and the client never gave it."));
      };
      const timer = after(PATIENCE_MS, () => end(undefined));
      this.#open.set(requestState, { asked: caller.params, end });
      caller.answer({ result: { ...questions, requestState } });
      if (this.#isClosed) end(undefined);
    });
  }

  resume(caller: Caller): void {
    const { name, arguments: args, requestState } = caller.params;
    const round = this.#open.get(requestState);
    if (round && round.asked.name === name && isDeepStrictEqual(round.asked.arguments, args))
      round.end(caller);
    else
      caller.answer(
        errorReply(ERRORS.invalidParams, "This requestState belongs to no such call in progress."),
      );
  }

  close(): void {
    this.#isClosed = true;
    for (const round of this.#open.values()) round.end(undefined);
  }
}

import type { Fields, Id, Message } from "./json-rpc.ts";

/** How long work that is under way may go on after the client has closed its end. */
export const LAST_WORK_MS = 10_000;

/** An exit code, or the signal that ended the server. */
export type Exit = number | NodeJS.Signals;

/** The way to the server. */
export interface Upstream {
  /** `inputSchema` is that of the tool which the message calls. */
  send(message: Message, inputSchema?: Fields): void;
  /** The client has no more to say. */
  end(): void;
  kill(signal: NodeJS.Signals): void;
  readonly exited: Promise<Exit>;
}

export interface Listener {
  hear(line: string): void;
  /** No answer to this request will come. */
  lose(id: Id, why: string, mayHaveRun: boolean): void;
}

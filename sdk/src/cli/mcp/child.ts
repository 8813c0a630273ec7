import { spawn } from "node:child_process";
import { once } from "node:events";
import { within } from "../../core/gate/timing.ts";
import { messageOf } from "../../core/refusal.ts";
import { CommandError } from "../support/command.ts";
import { serverEnvironment } from "../support/server-environment.ts";
import { lineOf } from "./json-rpc.ts";
import { onLines, TOO_LONG, warn } from "./lines.ts";
import type { Exit, Listener, Upstream } from "./upstream.ts";

/** A process that the server left behind can hold its output open for ever. */
const LAST_OUTPUT_MS = 1_000;

/** Starts a server that speaks over its standard input and output. */
export function startChild([program = "", ...args]: string[], listener: Listener): Upstream {
  const env = serverEnvironment();
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"], windowsHide: true });
  // Its exit tells of a closed pipe.
  child.stdin.on("error", () => {});
  onLines(child.stdout, listener.hear, () => warn(TOO_LONG));
  const closed = new Promise((resolve) => child.on("close", resolve));

  const exited = once(child, "exit").then(
    async ([code, signal]): Promise<Exit> => {
      await within(LAST_OUTPUT_MS, closed);
      return signal ?? code;
    },
    (error: unknown) => {
      throw new CommandError("no_server", `The server could not be started: ${messageOf(error)}.`);
    },
  );
  return {
    send: (message) => void child.stdin.write(`${lineOf(message)}\n`),
    end: () => void child.stdin.end(),
    kill: (signal) => void child.kill(signal),
    exited,
  };
}

import type { ReadStream, WriteStream } from "node:tty";
import { parseJsonObject, type JsonObject } from "../../core/json.ts";
import { describeFields, describeRequest, label } from "./describe-request.ts";
import { Keyboard } from "./keyboard.ts";
import type { ReviewAnswer, ReviewRequest, ReviewTools } from "./reviewer.ts";
import type { TerminalReviewOptions } from "./review-service.ts";

const EDIT_EXAMPLE = '{"amount": 10}';

/** Asks the person at the terminal. Throws if there is none, since a pipe could answer for them. */
export async function askAtTerminal(
  options: TerminalReviewOptions,
  request: ReviewRequest,
  tools: ReviewTools,
): Promise<ReviewAnswer> {
  const { env } = process;
  const { input = process.stdin, output = process.stderr, reviewer = env.USER || env.USERNAME } = options;
  if (!input.isTTY || !output.isTTY) throw new Error("there is no terminal to ask a person at.");
  if (request.reasons.some(({ approvals = 1 }) => approvals > 1)) {
    throw new Error("this call needs several people's approval, and a terminal speaks for one.");
  }

  const keyboard = Keyboard.of(input as ReadStream, output as WriteStream);
  const { signal } = tools;
  return keyboard.hold(async () => {
    signal.throwIfAborted();
    if (keyboard.owesAnswer) {
      await keyboard.dropTyped(signal);
      await keyboard.ask("Another request is waiting. Press Enter to see it. ", signal);
      keyboard.owesAnswer = false;
    }
    try {
      return { ...(await converse(keyboard, request, tools)), reviewer };
    } catch (error) {
      keyboard.say("");
      if (signal.aborted) {
        keyboard.owesAnswer = true;
        keyboard.say(
          `The request to run ${label(request.capability)} expired or was withdrawn. It did not run.`,
        );
      }
      throw error;
    }
  });
}

async function converse(
  keyboard: Keyboard,
  request: ReviewRequest,
  tools: ReviewTools,
): Promise<ReviewAnswer> {
  const { signal, checkEdit } = tools;
  let edits: JsonObject | undefined;
  keyboard.say(...describeRequest(request));
  for (;;) {
    await keyboard.dropTyped(signal);
    const question = `Run ${label(request.capability)}${edits ? " as edited" : ""}? [y]es, [n]o, [e]dit: `;
    const line = await keyboard.ask(question, signal);
    const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(line) ?? [];

    // "yes, but only 10" is no approval of what is on the screen.
    if (/^y(es)?$/i.test(line)) return { approved: true, args: edits };
    if (/^no?[,.:]?$/i.test(word)) return { approved: false, note: rest || undefined };
    if (!/^e(dit)?$/i.test(word)) {
      keyboard.say(`Type y to approve, n and a note if you like to reject, or e ${EDIT_EXAMPLE} to edit.`);
      continue;
    }
    const changes = parseJsonObject(rest || (await keyboard.ask("The fields to change, as JSON: ", signal)));
    const edited = { ...edits, ...changes };
    const fault = changes ? checkEdit(edited) : `An edit is a JSON object, such as ${EDIT_EXAMPLE}.`;
    if (fault === undefined) edits = edited;
    else keyboard.say(fault);
    keyboard.say(
      ...describeFields(edits ? "Arguments, as edited" : "Arguments, unchanged", {
        ...request.args,
        ...edits,
      }),
    );
  }
}

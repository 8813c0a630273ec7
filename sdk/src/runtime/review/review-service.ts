import { readAnswer } from "./answer.ts";
import type { LocalReviewer, ReviewAnswer, ReviewRequest, ReviewTools } from "./reviewer.ts";
import { webhookReviewer, type WebhookReviewOptions } from "./webhook.ts";

/** A stream of `node:tty`. It is described here so that these types need no `@types/node`. */
export interface TerminalStream {
  readonly isTTY?: boolean;
}

export interface TerminalReviewOptions {
  /** The name on the record. Defaults to the user's login name. */
  reviewer?: string;
  /** Defaults to `process.stdin`. */
  input?: TerminalStream;
  /** Defaults to `process.stderr`. */
  output?: TerminalStream;
}

/** Answers a request with `true`, `false`, or an answer that carries a note, a name or an edit. */
export type ReviewCallback = (
  request: ReviewRequest,
  tools: ReviewTools,
) => boolean | ReviewAnswer | Promise<boolean | ReviewAnswer>;

/** Reviewers that need no console. Unless one gives a clear approval in time, the call does not run. */
export const ReviewService = {
  /** Asks the person at this process's terminal, one request at a time. */
  terminal(options: TerminalReviewOptions = {}): LocalReviewer {
    return {
      review: async (request, tools) =>
        (await import("./terminal.ts")).askAtTerminal(options, request, tools),
    };
  },

  /** Posts each request to a service of yours. Only a 2xx with `{"approved": true}` approves. */
  webhook(target: string | URL | WebhookReviewOptions): LocalReviewer {
    return webhookReviewer(
      typeof target === "string" || target instanceof URL ? { url: target } : { ...target },
    );
  },

  /** Asks a function of yours. */
  callback(ask: ReviewCallback): LocalReviewer {
    if (typeof ask !== "function") throw new TypeError("ReviewService.callback takes a function.");
    return {
      async review(request, tools) {
        // The callback gets a copy, so that changing the request can't change what its answer is checked against.
        const answer = await ask({ ...request }, tools);
        return readAnswer(typeof answer === "boolean" ? { approved: answer } : answer, request);
      },
    };
  },
};

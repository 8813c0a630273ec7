import { ReviewService, type TerminalReviewOptions } from "../runtime/review/review-service.ts";
import type { LocalReviewer } from "../runtime/review/reviewer.ts";
import { webhookReviewer, type WebhookReviewOptions } from "../runtime/review/webhook.ts";

/** Asks at the terminal, one call at a time. With no terminal, nothing is approved. */
export class TerminalApproval implements LocalReviewer {
  readonly review: LocalReviewer["review"];

  constructor(options: TerminalReviewOptions = {}) {
    this.review = ReviewService.terminal(options).review;
  }
}

/** Posts the tool's name, its masked arguments and its classification. Only a 2xx with `{"approved": true}` approves. */
export class WebhookApproval implements LocalReviewer {
  readonly review: LocalReviewer["review"];

  constructor(url: string | URL, { token, timeoutMs = 30_000 }: Omit<WebhookReviewOptions, "url"> = {}) {
    const webhook = webhookReviewer({ url, token, timeoutMs });
    this.review = (request, tools) => {
      const { capability, args, facts } = request;
      const body = {
        tool_name: capability,
        arguments: args,
        classification: facts?.classification,
        ...request,
      };
      return webhook.review(body, tools);
    };
  }
}

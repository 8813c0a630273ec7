import type { JsonObject } from "@/sdk/src/core/json.ts";
import type { HostedDraft } from "./hosted/definition.ts";

export interface MarketplaceListing {
  id: string;
  title: string;
  /** The page of the service's docs for this request. */
  docs?: string;
  /** What to enter as the credential. */
  credential: string;
  /** Fixed parts of the body, which a person gives once and no agent can change. */
  settings: { name: string; label: string; example: string }[];
  definition: HostedDraft;
}

function input(required: string[], properties: JsonObject): JsonObject {
  return { type: "object", required, properties, additionalProperties: false };
}

function text(description: string, more: JsonObject = {}): JsonObject {
  return { type: "string", description, minLength: 1, ...more };
}

const REPOSITORY_PART = { pattern: "^[A-Za-z0-9._-]+$" };

export const LISTINGS: MarketplaceListing[] = [
  {
    id: "slack-message",
    title: "Slack message",
    docs: "https://docs.slack.dev/reference/methods/chat.postMessage",
    credential: "A bot token (xoxb-…) with the scope chat:write.",
    settings: [],
    definition: {
      name: "post_slack_message",
      description: "Post a plain text message in a Slack channel or thread.",
      input_schema: input(["channel", "text"], {
        channel: text("The channel's id, such as C0123456789. The bot must be a member."),
        text: text("Shown as written: it mentions nobody and has no markup.", { maxLength: 4000 }),
        thread_ts: text("The ts of the message to reply to.", { pattern: "^\\d+\\.\\d+$" }),
      }),
      request: {
        method: "POST",
        url: "https://slack.com/api/chat.postMessage",
        body: {
          channel: "{args.channel}",
          text: "{args.text|slack}",
          thread_ts: "{args.thread_ts}",
          mrkdwn: false,
          parse: "none",
          link_names: false,
          unfurl_links: false,
          unfurl_media: false,
        },
      },
      auth: { type: "bearer" },
      // Slack refuses with a 200, and says of these two errors that the message may have been posted.
      reply: { completed_when: { ok: [true] }, in_doubt_when: { error: ["internal_error", "fatal_error"] } },
    },
  },
  {
    id: "github-issue",
    title: "GitHub issue",
    docs: "https://docs.github.com/en/rest/issues/issues#create-an-issue",
    credential: "A fine-grained token with write access to Issues, for only the repositories that you mean.",
    settings: [],
    definition: {
      name: "create_github_issue",
      description: "Open an issue in a GitHub repository, to report a bug or ask for a feature.",
      input_schema: input(["owner", "repo", "title"], {
        owner: text("The account that owns the repository.", REPOSITORY_PART),
        repo: text("The repository's name.", REPOSITORY_PART),
        title: text("One line.", { maxLength: 256 }),
        body: text("Markdown. An @name in it notifies that person.", { maxLength: 65_536 }),
        labels: { type: "array", items: { type: "string" }, description: "Dropped without push access." },
      }),
      request: {
        method: "POST",
        url: "https://api.github.com/repos/{args.owner}/{args.repo}/issues",
        headers: { Accept: "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28" },
        body: { title: "{args.title}", body: "{args.body}", labels: "{args.labels}" },
      },
      auth: { type: "bearer" },
    },
  },
  {
    id: "stripe-refund",
    title: "Stripe refund",
    docs: "https://docs.stripe.com/api/refunds/create",
    credential: "A restricted key (rk_…) with write access to refunds.",
    settings: [],
    definition: {
      name: "create_stripe_refund",
      description: "Refund a Stripe payment. The amount is in the currency's smallest unit: 1050 is $10.50.",
      // Stripe refunds everything when the amount is left out, and then no limit could count it.
      input_schema: input(["payment_intent", "amount"], {
        payment_intent: text("The payment's id, pi_….", { pattern: "^pi_[A-Za-z0-9]+$" }),
        amount: {
          type: "integer",
          minimum: 1,
          description: "In the smallest unit: cents for USD, yen for JPY.",
        },
        reason: {
          enum: ["duplicate", "requested_by_customer", "fraudulent"],
          description: "With fraudulent, Stripe also blocks the card and the email address.",
        },
      }),
      request: {
        method: "POST",
        url: "https://api.stripe.com/v1/refunds",
        encoding: "form",
        body: {
          payment_intent: "{args.payment_intent}",
          amount: "{args.amount}",
          reason: "{args.reason}",
          metadata: { pawly_action_id: "{action_id}" },
        },
      },
      auth: { type: "bearer" },
      reply: {
        completed_when: { status: ["succeeded", "pending", "requires_action"] },
        // Stripe says to treat a 500 as indeterminate.
        in_doubt_statuses: [500, 503],
      },
    },
  },
  {
    id: "email",
    title: "Email, through Resend",
    docs: "https://resend.com/docs/api-reference/emails/send-email",
    credential: "An API key (re_…) with sending access.",
    settings: [{ name: "from", label: "Sender", example: "Support <support@example.com>" }],
    definition: {
      name: "send_email",
      description: "Send a plain text email to one recipient.",
      input_schema: input(["to", "subject", "text"], {
        // One bare address, so that a condition on its domain holds for everyone who gets the mail.
        to: text("One address.", { pattern: "^[A-Za-z0-9._%+'-]+@[A-Za-z0-9.-]+$" }),
        subject: text("One line.", { pattern: "^[^\\r\\n]+$" }),
        text: text("The message."),
      }),
      request: {
        method: "POST",
        url: "https://api.resend.com/emails",
        body: { from: "{settings.from}", to: ["{args.to}"], subject: "{args.subject}", text: "{args.text}" },
      },
      auth: { type: "bearer" },
    },
  },
  {
    id: "webhook",
    title: "Webhook",
    credential: "The webhook's whole address. Only its host is shown afterwards.",
    settings: [],
    definition: {
      name: "send_webhook",
      description: "Post an event as JSON to a webhook address of your own.",
      input_schema: input(["event"], {
        event: text("What happened, such as order.refunded."),
        data: { type: "object", description: "Any fields." },
      }),
      request: {
        method: "POST",
        url: "",
        body: { id: "{action_id}", event: "{args.event}", data: "{args.data}" },
      },
      auth: { type: "url" },
    },
  },
];

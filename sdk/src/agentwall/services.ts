import { parsePawprint } from "../core/pawprint/parse.ts";
import type { Pawprint } from "../core/pawprint/pawprint.ts";
import { AuditService } from "../runtime/audit/audit-service.ts";
import type { LocalReviewer } from "../runtime/review/reviewer.ts";
import { TerminalApproval, WebhookApproval } from "./approval.ts";
import { ConfigError, type Config } from "./config.ts";

/** The settings as a Pawprint, so that this process and a console decide alike. */
export function pawprintOf({ agent, asks, redactKeys }: Config): Pawprint {
  const ask_first = asks.map((level) => ({
    capability: "*",
    when: `facts.classification == '${level}'`,
    reason: `It is classified as ${level}`,
  }));
  const pawprint = {
    id: agent,
    default: "auto",
    boundaries: { ask_first },
    protection: { level: "open" },
    redact_keys: redactKeys,
  };
  return parsePawprint(JSON.stringify(pawprint, undefined, 2));
}

export function reviewerOf({ provider, webhook: { url, timeoutMs } }: Config): LocalReviewer {
  if (provider !== "webhook") return new TerminalApproval();
  if (!url) throw new ConfigError("approval.provider is webhook, but there is no webhook.url.");
  return new WebhookApproval(url, { timeoutMs });
}

/** A reason's line is in the Pawprint that was made here, and would be taken for one of agentwall.yaml. */
export function withoutLines(reviewer: LocalReviewer): LocalReviewer {
  return {
    review: (request, tools) =>
      reviewer.review(
        { ...request, reasons: request.reasons.map((reason) => ({ ...reason, line: undefined })) },
        tools,
      ),
  };
}

export function auditOf({ sink, path }: Config): AuditService | undefined {
  if (sink === "none") return undefined;
  if (sink === "file") return AuditService.local(path);
  return AuditService.custom((event) => void process[sink].write(`${JSON.stringify(event)}\n`));
}
